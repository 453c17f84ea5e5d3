problem_format_version: 2025-09
name:
  en: Linked Tanks
  ko: 이어진 물탱크
uuid: 3f268de3-618b-5e2c-a8dd-d1832f1bafa3
limits:
  time_limit: 1
  memory: 256
