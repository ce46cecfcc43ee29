# The site's sidebar. A page that is not listed fails the build.
root: README
subtrees:
  - caption: Start
    entries:
      - file: docs/install
      - { file: docs/tutorial, title: For a student }
      - { file: docs/analyst, title: For a club analyst }
      - { file: docs/blogger, title: For a blogger }
      - { file: docs/tagging, title: For a coach }
  - caption: Bring data in
    entries:
      - file: docs/reading-events
      - file: docs/reading-tables
  - caption: Judge players and teams
    entries:
      - file: docs/verdicts
      - file: docs/scouting
      - file: docs/value
  - caption: Show the results
    entries:
      - file: docs/charts
      - file: docs/report
      - file: docs/explorer
  - caption: Build and test models
    entries:
      - file: docs/models
      - file: docs/comparing
      - file: docs/your-own
      - file: docs/features
  - caption: Check the figures
    entries:
      - file: docs/model-card
      - file: docs/benchmarks
  - caption: Look something up
    entries:
      - file: docs/api
      - file: docs/reference
      - file: docs/columns
      - file: docs/tagged-file
  - caption: The project
    entries:
      - file: CHANGELOG
      - file: docs/architecture
