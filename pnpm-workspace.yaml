packages:
  - packages/*
  - apps/*
  - examples/*
  - trials
  - trials/bench
  - tooling

onlyBuiltDependencies:
  # Version 13 comes with its binaries.
  - better-sqlite3@12.11.1
  - esbuild

catalog:
  "@effect/experimental": ^0.61.0
  "@effect/platform": ^0.97.0
  "@effect/sql": ^0.52.0
  "@effect/sql-pg": ^0.53.0
  "@modelcontextprotocol/client": ^2.6.0
  "@modelcontextprotocol/server": ^2.6.0
  "@opentelemetry/api": ^1.9.0
  "@opentelemetry/exporter-prometheus": ^0.223.0
  "@opentelemetry/sdk-metrics": ~2.12.0
  "@opentelemetry/sdk-node": ^0.223.0
  "@seriousme/openapi-schema-validator": ^2.11.0
  "@types/better-sqlite3": ^7.6.13
  "@types/node": ^20.19.0
  better-sqlite3: 12.11.1
  better-sqlite3-13: npm:better-sqlite3@^13.0.0
  effect: ^3.22.0
  effect4: npm:effect@^4.2.1
  eventsource-parser: ^3.1.1
  fzstd: ^0.1.1
  https-proxy-agent: ^9.1.0
  jsonc-parser: ^3.3.1
  lru-cache: ^11.2.0
  systeminformation: ^6.0.2
  toml-eslint-parser: ^1.0.3
  tsx: ^4.20.0
  typescript: ^7.0.0
  unbash: ^6.0.6
  vitest: ^4.1.0
  yaml: ^2.8.0
