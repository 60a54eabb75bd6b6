# Installed only where the machine has no JDK 25 or no Maven.
channels:
  - conda-forge
dependencies:
  - openjdk=25
  - maven=3.9.16
