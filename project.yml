title: "spacy_ru_personcoref"
description: >
  `all` trains, evaluates and packages the models; `rebuild` replaces the weights that the package bundles. Needs the
  extras `rebuild`, `train`, `transformer` and `semantic`. For corpora already on disk, add `--vars.corpora DIRECTORY`
  (a path without spaces) and skip `unpack`. An interrupted run resumes when it is started again.

vars:
  corpora: "assets/corpora"
  cache: "training/encoder_cache"  # about 45 GB; with it, an interrupted distillation does not encode its texts again
  tuned_layers: 3  # the upper layers of the encoder that the teachers fine-tune, up to 11
  vocabulary_size: 250000  # the most frequent navec words in the tables; this is all of them
  name_epochs: 16
  teacher_epochs: 4
  open_teacher_epochs: 4
  student_epochs: 4  # of distillation
  fine_tuning_epochs: 2  # on the gold data, after distillation

directories: ["assets", "corpus", "training", "metrics", "packages"]

assets:
  - dest: "assets/downloads/factrueval.zip"
    url: "https://codeload.github.com/dialogue-evaluation/factRuEval-2016/zip/dfe96237"
    description: "factRuEval-2016, by Dialogue Evaluation and OpenCorpora (MIT)"
  - dest: "assets/downloads/nerel.zip"
    url: "https://codeload.github.com/nerel-ds/NEREL/zip/8f07d3e4"
    description: "NEREL, by Loukachevitch et al. (2021)"
  - dest: "assets/downloads/slavner.zip"
    url: "https://codeload.github.com/SlavicNLP/SlavicNER/zip/2c72947c"
    description: "Slav-NER, by Piskorski, Marcińczuk and Yangarber (2024)"
  - dest: "assets/downloads/rucor.zip"
    url: "https://raw.githubusercontent.com/Koziev/NLP_Datasets/85d7cbdf/Anacoref/data/rucoref_29.10.2015.zip"
    description: "RuCor, by Toldova et al. (2014)"
  - dest: "assets/downloads/rucoco.zip"
    url: "https://codeload.github.com/gleb-skobinsky/CONLL-formatted-RuCoCo/zip/e5312a0b"
    description: "RuCoCo, by Dobrovolskii, Michurina and Ivoylova (2022) (CC BY-NC 4.0)"
  - dest: "assets/downloads/litbank_ru.zip"
    url: "https://codeload.github.com/lattice-8094/propp/zip/3b75493a"
    description: "litbank-ru, by the Propp project at Lattice"
  - dest: "assets/downloads/prose19.zip"
    url: "https://codeload.github.com/DanilSko/speech/zip/c826248e"
    description: "19th-century Russian prose (public domain)"
  - dest: "assets/downloads/news.zip"
    url: "https://codeload.github.com/mannefedov/ru_kw_eval_datasets/zip/f0492949"
    description: "Articles of Nezavisimaya Gazeta and RT (the publishers' copyright)"
  - dest: "assets/downloads/narc.zip"
    url: "https://codeload.github.com/ltgoslo/NARC/zip/27695035"
    description: "NARC, by Mæhlum et al. (2022) (CC0)"
  - dest: "assets/downloads/litbank_en.zip"
    url: "https://codeload.github.com/dbamman/litbank/zip/3e50db0f"
    description: "LitBank, by Bamman et al. (CC BY 4.0)"
  - dest: "assets/downloads/plays.zip"
    url: "https://codeload.github.com/dracor-org/rusdracor/zip/b178c040"
    description: "RusDraCor (CC0)"
  - dest: "assets/downloads/speakers.zip"
    url: "https://codeload.github.com/DanilSko/tolstoy_practice_2020/zip/c412565"
    description: "War and Peace with its speakers, by Tolstoy Digital"
  - dest: "assets/downloads/taiga.zip"
    url: "https://codeload.github.com/UniversalDependencies/UD_Russian-Taiga/zip/3c64a056"
    description: "UD Russian Taiga, by Lyashevskaya et al. (CC BY-SA 4.0)"
  - dest: "assets/downloads/laws.zip"
    url: "https://codeload.github.com/ispras/dedoc/zip/a0230042"
    description: "Laws, orders and a specification from dedoc, by ISP RAS (Apache-2.0)"
  - dest: "assets/downloads/pii.zip"
    url: "https://codeload.github.com/EgzodD/anonymization-service/zip/7d773f58"
    description: "Converted copies of the PII benchmarks of red_mad_robot and alrosait (MIT)"
  - dest: "assets/downloads/pii_documents.zip"
    url: "https://codeload.github.com/beskvladimir-create/pii-roundtrip/zip/3c59a7aa"
    description: "Generated documents with personal data, from pii-roundtrip (Apache-2.0)"

workflows:
  all: [verify, convert, train-names, train-trees, train-teacher, train-open-teacher, train-ranker,
        train-open-ranker, evaluate, package]
  # The resolvers use the bundled name models, so those are replaced first.
  rebuild: [verify, tables, convert, train-names, ship-names, train-trees, train-teacher, train-open-teacher,
            train-ranker, train-open-ranker, ship-resolvers, fit-rules, train-relations, fit-people,
            train-case-model, train-addresses]
  paper: [paper-tables]

commands:
  - name: unpack
    help: "Extract the files that assets/corpora.sha256 lists from the downloads of `spacy project assets`"
    script:
      - "personcoref project unpack assets/downloads ${vars.corpora} --checksums assets/corpora.sha256"

  - name: verify
    help: "Fail if a training file is missing, changed or unlisted"
    script:
      - "personcoref project verify ${vars.corpora} assets/corpora.sha256"

  - name: tables
    help: "Rebuild the bundled tables: common words, word vectors, the name lexicon and job titles"
    script:
      - "personcoref project tables ${vars.corpora} --vocabulary-size ${vars.vocabulary_size}"

  - name: convert
    help: "Write the gold corpora and the unlabeled texts as DocBins"
    script:
      - "personcoref project convert ${vars.corpora} assets corpus"
    deps: ["assets/name_sentences.txt", "assets/name_documents.txt", "assets/name_word_lists.txt",
           "assets/person_labels.jsonl"]
    outputs: ["corpus/names", "corpus/trees", "corpus/ranker", "corpus/open_teacher", "corpus/ranker_open"]

  - name: train-names
    help: "Fit the name classifier and the name pair scorers, without RuCoCo"
    script:
      - "python -m spacy train configs/names.cfg --output training/names --paths.train corpus/names/train --paths.dev corpus/names/dev --initialize.components.person_mentions.fit.epochs ${vars.name_epochs}"
    deps: ["configs/names.cfg", "corpus/names"]
    outputs: ["training/names/model-best"]

  - name: train-trees
    help: "Fit the six decision trees of Toldova and Ionov (2017)"
    script:
      - "python -m spacy train configs/tree.cfg --output training/ml_mention_pair --components.person_coref.resolver ml_mention_pair --paths.train corpus/trees --paths.dev corpus/trees"
      - "python -m spacy train configs/tree.cfg --output training/ml_updated --components.person_coref.resolver ml_updated --paths.train corpus/trees --paths.dev corpus/trees"
      - "python -m spacy train configs/tree.cfg --output training/named_entities --components.person_coref.resolver named_entities --paths.train corpus/trees --paths.dev corpus/trees"
      - "python -m spacy train configs/tree.cfg --output training/word2vec --components.person_coref.resolver word2vec --paths.train corpus/trees --paths.dev corpus/trees"
      - "python -m spacy train configs/tree.cfg --output training/thesaurus --components.person_coref.resolver thesaurus --paths.train corpus/trees --paths.dev corpus/trees"
      - "python -m spacy train configs/tree.cfg --output training/all_semantic --components.person_coref.resolver all_semantic --paths.train corpus/trees --paths.dev corpus/trees"
    deps: ["configs/tree.cfg", "corpus/trees"]
    outputs: ["training/all_semantic/model-best"]

  - name: train-teacher
    help: "Train the resolver `transformer` on all Russian gold corpora, and fine-tune its encoder"
    script:
      - "python -m spacy train configs/transformer.cfg --output training/teacher --paths.train corpus/ranker/gold --paths.dev corpus/dev --paths.checkpoint training/teacher.npz --training.max_epochs ${vars.teacher_epochs} --paths.cache ${vars.cache} --initialize.components.person_coref.trainer.pointers true --initialize.components.person_coref.trainer.tuned_layers ${vars.tuned_layers}"
    deps: ["configs/transformer.cfg", "corpus/ranker/gold"]
    outputs: ["training/teacher/model-last"]

  - name: train-open-teacher
    help: "Train the teacher of `ranker_open`, on the corpora without a restriction on commercial use"
    script:
      - "python -m spacy train configs/transformer.cfg --output training/open_teacher --paths.train corpus/open_teacher --paths.dev corpus/open_dev --paths.checkpoint training/open_teacher.npz --training.max_epochs ${vars.open_teacher_epochs} --paths.cache ${vars.cache} --initialize.components.person_coref.trainer.pointers true --initialize.components.person_coref.trainer.tuned_layers ${vars.tuned_layers}"
    deps: ["configs/transformer.cfg", "corpus/open_teacher"]
    outputs: ["training/open_teacher/model-last"]

  - name: train-ranker
    help: "Distill the resolver `ranker` from `transformer`, then fine-tune it on the gold data"
    script:
      - "python -m spacy train configs/ranker.cfg --output training/student --paths.train corpus/ranker --paths.dev corpus/dev --paths.checkpoint training/student.npz --paths.start training/teacher/model-last --paths.teacher training/teacher/model-last --training.max_epochs ${vars.student_epochs} --training.dropout 0.05 --training.eval_frequency 1500"
      - "python -m spacy train configs/ranker.cfg --output training/ranker --paths.train corpus/ranker/gold --paths.dev corpus/dev --paths.checkpoint training/ranker.npz --paths.start training/student/model-last --training.max_epochs ${vars.fine_tuning_epochs} --training.optimizer.learn_rate 0.001"
    deps: ["configs/ranker.cfg", "corpus/ranker"]
    outputs: ["training/ranker/model-last"]

  - name: train-open-ranker
    help: "Distill the resolver `ranker_open` from its teacher, then fine-tune it on the gold data"
    script:
      - "python -m spacy train configs/ranker.cfg --output training/open_student --paths.train corpus/ranker_open --paths.dev corpus/open_dev --paths.checkpoint training/open_student.npz --paths.start training/open_teacher/model-last --paths.teacher training/open_teacher/model-last --training.max_epochs ${vars.student_epochs} --training.dropout 0.05 --training.eval_frequency 1500 --components.person_coref.resolver ranker_open"
      - "python -m spacy train configs/ranker.cfg --output training/ranker_open --paths.train corpus/ranker_open/gold --paths.dev corpus/open_dev --paths.checkpoint training/ranker_open.npz --paths.start training/open_student/model-last --training.max_epochs ${vars.fine_tuning_epochs} --training.optimizer.learn_rate 0.001 --components.person_coref.resolver ranker_open"
    deps: ["configs/ranker.cfg", "corpus/ranker_open"]
    outputs: ["training/ranker_open/model-last"]

  - name: evaluate
    help: "Evaluate the trained pipelines"
    script:
      - "python -m spacy evaluate training/names/model-best corpus/names/dev --output metrics/names.json"
      - "python -m spacy evaluate training/ranker/model-last corpus/dev --output metrics/ranker.json"
      - "personcoref evaluate factrueval ${vars.corpora}/factrueval --model training/names/model-best"
      - "personcoref evaluate rucoco ${vars.corpora}/rucoco --model training/ranker/model-last"
      - "personcoref evaluate rucor ${vars.corpora}/rucor --model training/ranker/model-last"
      - "personcoref evaluate litbank ${vars.corpora}/litbank_ru --model training/ranker/model-last"
    deps: ["training/names/model-best", "training/ranker/model-last"]
    outputs: ["metrics/names.json", "metrics/ranker.json"]

  - name: package
    help: "Build installable packages of the trained pipelines"
    script:
      - "python -m spacy package training/names/model-best packages --meta-path assets/person_names.json --name person_names --version 0.1.0 --build none --force"
      - "python -m spacy package training/ranker/model-last packages --meta-path assets/person_coref.json --name person_coref --version 0.1.0 --build none --force"
    deps: ["training/names/model-best", "training/ranker/model-last"]

  - name: ship-names
    help: "Bundle the trained name models, then refit and bundle the case feature weights"
    script:
      - "personcoref project ship training/names/model-best"
      - "personcoref project fit-rules cases ${vars.corpora}"
      - "personcoref project ship training/feature_weights"

  - name: ship-resolvers
    help: "Bundle the trained trees and networks"
    script:
      - "personcoref project ship training/teacher/model-last training/ranker/model-last training/ranker_open/model-last training/ml_mention_pair/model-best training/ml_updated/model-best training/named_entities/model-best training/word2vec/model-best training/thesaurus/model-best training/all_semantic/model-best"

  - name: fit-rules
    help: "Refit and bundle the weights of cluster merging, speaker attribution and confidence calibration"
    script:
      - "personcoref project fit-rules identity ${vars.corpora} --resolver ranker"
      - "personcoref project fit-rules identity ${vars.corpora} --resolver ranker_open"
      - "personcoref project fit-rules identity ${vars.corpora} --resolver transformer"
      - "personcoref project ship training/feature_weights"
      - "personcoref project fit-rules speakers ${vars.corpora} --resolver ranker_open"
      - "personcoref project ship training/feature_weights"
      - "personcoref project fit-rules confidence ${vars.corpora} --resolver ranker"
      - "personcoref project fit-rules confidence ${vars.corpora} --resolver ranker_open"
      - "personcoref project fit-rules confidence ${vars.corpora} --resolver transformer"
      - "personcoref project ship training/feature_weights"

  - name: train-relations
    help: "Train and bundle the classifier of positions, employers and kinship, without RuCoCo"
    script:
      - "personcoref project relations ${vars.corpora}"

  - name: fit-people
    help: "Refit and bundle the weights of cross-document coreference"
    script:
      - "personcoref project people ${vars.corpora}"
      - "personcoref project ship training/feature_weights"

  - name: train-addresses
    help: "Train and bundle the tagger of postal addresses, without RuCoCo"
    script:
      - "personcoref project addresses ${vars.corpora}"

  - name: train-case-model
    help: "Train and bundle the model that chooses the case of a restored name, without RuCoCo"
    script:
      - "personcoref project case-model ${vars.corpora}"

  - name: paper-tables
    help: "Print the tables of Toldova and Ionov (2017) beside this implementation's scores"
    script:
      - "personcoref evaluate paper ${vars.corpora}/rucor"
