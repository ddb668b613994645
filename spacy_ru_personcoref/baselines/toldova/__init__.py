"""The ten systems of Toldova and Ionov (2017)."""
