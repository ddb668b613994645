"""Start the installed Chromium in headless mode, with its background network traffic disabled."""

import os
import shutil

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
DRIVER = shutil.which("chromedriver")
FLAGS = "--headless --disable-background-networking --disable-component-update --disable-sync --no-first-run".split()


def start_chromium(*extra_flags):
    """Return a Selenium driver for a new browser. `extra_flags` are added to its command line."""
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in (*FLAGS, *extra_flags):
        options.add_argument(flag)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(DRIVER))
