matrix: &matrix
  platform: [debian13, ubuntu2404]
  bazel: [7.x, 8.x, 9.x]

tasks:
  verify_targets:
    name: Build the library and the tools
    platform: ${{ platform }}
    bazel: ${{ bazel }}
    build_flags:
      - "--extra_toolchains=@marchkit//toolchain:all"
    build_targets:
      - "@marchkit//core"
      - "@marchkit//tools/marchkit"

bcr_test_module:
  module_path: examples/bzlmod
  matrix: *matrix
  tasks:
    run_test_module:
      name: Test a project under a CPU's platform
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      test_flags:
        - "--config=haswell"
      test_targets:
        - "//..."
