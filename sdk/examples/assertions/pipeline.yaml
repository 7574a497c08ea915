extends: convert
plugins:
  - {library: assertions, abi: 1}
stages:
  - assertions.convert
