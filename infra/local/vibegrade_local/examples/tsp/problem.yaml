problem_format_version: 2025-09
name:
  en: The Courier's Round
  ko: 배달원의 순회
uuid: 19951f30-fdc5-5cd9-b20a-3fcb7637415f
limits:
  time_limit: 1
  memory: 256
