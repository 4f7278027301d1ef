site_name: cegn-dash
site_description: Consensus eigengene networks in a browser, equal to R's WGCNA
strict: true
use_directory_urls: false
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false  # It would be fetched from another host.

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            heading_level: 3
            members_order: source
            merge_init_into_class: false
            separate_signature: true
            show_bases: false
            show_root_full_path: false
            show_root_heading: true
            show_source: false

markdown_extensions:
  - pymdownx.highlight:
      noclasses: true
      pygments_style: default
  - pymdownx.superfences
  - toc:
      permalink: true
      toc_depth: 3

nav:
  - index.md
  - Using it:
      - tutorial.md
      - melanoma.md
      - dashboard.md
      - input.md
      - formats.md
      - sample-sheets.md
      - preparation.md
      - annotation.md
      - species.md
      - exports.md
      - from-r.md
  - Methods:
      - methods.md
      - study-design.md
      - stability.md
      - motifs.md
      - simulation.md
      - performance.md
      - public-data.md
  - Reference:
      - command-line.md
      - python.md
      - reference.md
  - Running and changing it:
      - deployment.md
      - storage.md
      - architecture.md
