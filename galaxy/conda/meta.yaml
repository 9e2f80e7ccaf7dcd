# conda build -c conda-forge -c bioconda galaxy/conda
package:
  name: g4annot
  version: 0.1.0

source:
  path: ../..

build:
  noarch: python
  number: 0
  script: "{{ PYTHON }} -m pip install . --no-deps --no-build-isolation"
  entry_points:
    - g4annot = g4annot.cli:main

requirements:
  host:
    - python >=3.11
    - hatchling >=1.27
    - pip
  run:
    - python >=3.11
    - charset-normalizer >=3.3
    - jinja2 >=3.1
    - matplotlib-base >=3.9
    - numba >=0.61
    - numpy >=2.0
    - openpyxl >=3.1
    - pandas >=2.2.2
    - polars >=1.30
    - py-xgboost-cpu >=3.1
    - pybedtools >=0.12
    - pybigtools >=0.3
    - pybigwig >=0.3.24
    - pysam >=0.23
    - scipy >=1.13
    - threadpoolctl >=3.5
    - tqdm >=4.66
    - xopen >=2.1

test:
  commands:
    - g4annot --example --bed out.bed --bigwig out

about:
  license: MIT
  license_file: LICENSE
  summary: Find G-quadruplex motifs in a genome, and predict which fold and how stable they are
