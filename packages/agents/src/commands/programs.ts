import { anyOf } from "./signature.ts";

// The built-in list. Heavy is what compiles, bundles, tests, checks types, installs, or lints slowly.

/** Heavy unless told to do something else. */
export const HEAVY_PROGRAMS =
  anyOf(`tsc tsgo vue-tsc svelte-check jest vitest mocha ava jasmine karma eslint knip webpack
  rollup rspack tsup tsdown typedoc electron-builder
  pytest py\\.test unittest nose2 behave mypy dmypy (based)?pyright pylint tox nox sphinx-build pyinstaller cibuildwheel
  golangci-lint staticcheck govulncheck gosec gotestsum ginkgo goreleaser rustc
  ctest gcc g\\+\\+ cc c\\+\\+ clang(\\+\\+)? clang-tidy run-clang-tidy cppcheck nvcc msbuild xcodebuild javac kotlinc ghc
  rspec cucumber rubocop standardrb brakeman phpunit pest paratest behat phpstan psalm rector infection
  nix-build latexmk semgrep doxygen act`);

/** Heavy with no target, and with any target that is not known to be light. */
export const BUILD_TOOLS = anyOf("g?make ninja gradlew? mvn[wd]? sbtn? mill ant scons rake");

/** Heavy or light by the name of the task or subcommand that they are given. */
export const TASK_RUNNERS = anyOf(`npm pnpm yarn bun deno turbo nx lerna rush moon run-s run-p npm-run-all gulp grunt
  vite next nuxt nuxi astro ng nest remix gatsby docusaurus vitepress storybook react-scripts vue-cli-service parcel
  expo tauri playwright cypress stryker hardhat forge
  just task mise mage devenv devbox poe invoke hatch pixi uv pip pipx poetry pipenv pdm rye conda mamba micromamba maturin
  manage\\.py django-admin setup\\.py mkdocs cargo cross wasm-pack trunk go meson bazel(isk)? buck2 pants conan vcpkg
  dotnet swift tuist fastlane pod flutter dart melos zig mix rebar3 gleam cabal stack dune opam lein lake crystal nimble
  bundle gem rails jekyll composer artisan nix apt(-get)? dnf yum apk brew docker docker-compose podman buildah mdbook`);

/** What is heavy by its subcommand or an option, where the names of tasks do not tell. It is matched from the program on. */
export const HEAVY_FORMS = new RegExp(
  `^(?:${[
    "yarn(?: --(?:frozen-lockfile|immutable))?$",
    "bundle$",
    "(?:npm|pnpm|yarn|bun) (i|t|add|update|upgrade)",
    "(?:uv|poetry|pdm|pipenv|rye|pixi|composer|bundle) (sync|add|lock|update|require)",
    "(?:conda|mamba|micromamba)(?: env)? (create|update)",
    "(?:apk|apt|apt-get|dnf|yum|brew) (add|upgrade)",
    "cargo (?:\\+\\S+ )?(b|c|t|doc|fix|miri|llvm-cov|tarpaulin|hack|mutants|udeps|publish)",
    "(?:dotnet|msbuild) (restore|publish|pack)",
    "(?:cypress|stryker|pre-commit|prek) (run)",
    "cmake (?:\\S+ )*?(--build|--workflow)",
    "(?:node|tsx) (?:-\\S+ (?:[^-]\\S* )?){0,8}?(--test)",
    "python -m (build)",
    "(?:docker|podman)[ -]compose (?:\\S+ )*?(--build|--abort-on-container-exit|--exit-code-from)",
    "(?:docker|podman) buildx (bake)",
    "(?:nixos|darwin)-rebuild",
    "R CMD (check|build|INSTALL)",
  ].join("|")})(?: |$)`,
);

/** As its first word, these make any other program heavy. */
export const JOB_SUBCOMMANDS = anyOf("build compile test lint typecheck analy[sz]e");

export const LIGHT_PROGRAMS =
  anyOf(`cd pushd popd export set unset source \\. : \\[ test true false exit echo printf pwd which
  type sleep wait read ls cat head tail tee wc grep rg find fd sed awk sort uniq cut tr diff jq yq stat file tree date du df
  nl basename dirname realpath nproc uname whoami mkdir mktemp touch cp mv rm ln chmod ps pgrep lsof kill pkill
  git gh curl wget ssh kubectl turngate watch watchexec nodemon entr
  prettier biome oxlint ruff black isort gofmt gofumpt goimports rustfmt clang-format shellcheck`);

/** These hand their work to a daemon. */
export const DAEMON_CLIENTS =
  /^(docker|docker-compose|podman|gradlew?|mvnd|sbtn?|mill|bazel(isk)?|buck2|pants|dmypy|xcodebuild|nix-build|nix (build|flake))( |$)/;

/** With one of these, any program only prints something, or never ends. */
export const IDLE_OPTIONS = anyOf(`-h --help --version --dry-run --list --list-tests --listTests --collect-only
  --show-?[cC]onfig --print-config --watch(All)?(=true)? --ui --continuous`);

/** The like, for one program. */
export const OWN_IDLE_OPTIONS: [program: RegExp, option: RegExp][] = [
  [/^g?make$/, anyOf("-[Bkrs]*[nq][Bkprs]* -v --just-print --recon --question")],
  [/^ninja$/, anyOf("-n -t")],
  [/^(tsc|tsgo|vue-tsc)$/, anyOf("-w -v --init")],
  [/^(vitest|mocha|webpack|rollup)$/, anyOf("-w -v")],
  [/^(jest|eslint|yarn)$/, anyOf("-v --init --clearCache")],
  [/^(pytest|mypy|rustc|phpunit)$/, anyOf("-V --co --fixtures --markers --explain")],
  [/^(tox|nox|just|task)$/, anyOf("-l --listenvs --summary --show")],
  [/^rake$/, anyOf("-T -n --tasks")],
  [/^ctest$/, anyOf("-N --show-only")],
  [/^gradlew?$/, anyOf("-m -t -v --stop --status")],
  [/^mvn[wd]?$/, anyOf("-v -version --stop")],
  [/^(xcodebuild|javac)$/, anyOf("-list -version -showsdks -showBuildSettings -showdestinations")],
  [/^command$/, anyOf("-v -V")],
];

// A task's name is split into words: `test:unit`, `build-docs`, `assembleDebug`.

export const JOB_WORDS =
  anyOf(`tests? specs? e2e nextest unit integration coverage cov bench(marks?)? build rebuild compile
  assemble package dist bundle precompile check typecheck tsc lint clippy vet analy[sz]e verify validate dialyzer credo
  install ci pytest mypy eslint`);

/** A task with one of these is light, whatever else its name has: `test:watch`, `format:check`. */
export const OVERRIDING_WORDS = anyOf("watch fmt format prettier spotless help list open report");

/** A task is light if its name begins with one of these, or has one and no word of a job: `dev:build`, but not `build:dev`. */
export const IDLE_WORDS =
  anyOf(`dev serve server runserver start run preview console shell stop down up restart kill logs?
  status ps ls info show version why outdated tree query tasks dependencies dependency projects properties init
  migrate db uninstall shutdown cache config env`);

/** Light alone, but `clean-build` is a build. */
export const CLEANING_WORDS = anyOf("(dist)?clean");
