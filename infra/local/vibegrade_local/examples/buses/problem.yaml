problem_format_version: 2025-09
name:
  en: Departure Bell
  ko: 출발 종
uuid: 330f05bf-5a3d-5b22-abdc-0d93b4143a94
limits:
  time_limit: 1
  memory: 256
