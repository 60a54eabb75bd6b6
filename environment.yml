# The servers of the local stack. The launcher installs them once per user.
channels:
  - conda-forge
dependencies:
  - postgresql=18
  - temporalio-cli=1.7.0
  - python=3.12
  # MLflow's server and web page, without the model flavours that the full package brings.
  - mlflow-skinny=3.10.1
  - mlflow-ui=3.10.1
  - alembic
  - cryptography
  - flask-cors
  - graphene
  - numpy
  - pandas<3
  - psycopg2
  - sqlalchemy=2.0
  - waitress
