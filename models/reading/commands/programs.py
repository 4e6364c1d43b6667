"""What programs are for. One that is in no table is taken to be the program under development."""

from __future__ import annotations

from beast_ledger.models.transcript.excerpts import word_set


def _kinds_by_name(**names_by_kind: str) -> dict[str, str]:
    return {name: kind for kind, text in names_by_kind.items() for name in text.split()}


# Programs that do one kind of check, whatever their arguments.
CHECKERS = _kinds_by_name(
    test="""pytest py.test unittest doctest nose2 nosetests tox nox behave robot jest vitest mocha ava tap
        jasmine karma uvu wdio testcafe nightwatch rspec cucumber cucumber-js phpunit pest paratest behat
        codecept ctest gotestsum ginkgo bats shellspec prove busted invoke-pester vstest.console maestro
        newman hurl k6 molecule kaocha testthat""",
    types="""tsc tsgo vue-tsc svelte-check mypy dmypy pyright basedpyright pyre pyrefly ty flow srb steep
        phpstan psalm dialyzer""",
    lint="""eslint oxlint stylelint tslint jshint standard xo knip flake8 pylint pyflakes bandit
        govulncheck revive rubocop standardrb brakeman phpcs swiftlint ktlint detekt shellcheck
        hadolint actionlint yamllint luacheck clang-tidy cppcheck hlint clj-kondo tflint semgrep pre-commit
        prek lefthook ansible-lint cfn-lint kubeconform invoke-scriptanalyzer py_compile compileall xmllint
        publint markdownlint markdownlint-cli2 vale codespell pydocstyle lint-staged trivy checkov luac
        json.tool""",
    build="""gcc g++ cc c++ clang clang++ rustc javac kotlinc scalac swiftc ghc elixirc erlc nvcc gfortran
        msbuild cmake webpack rollup esbuild tsup swc wasm-pack pdflatex xelatex latexmk tectonic
        sphinx-build hugo flatpak-builder makepkg nix-build pyinstaller emcc""",
    browser="chrome chromium chromium-browser google-chrome firefox agent-browser playwright-cli lighthouse",
)
CHECKERS |= dict.fromkeys(
    ("golangci-lint", "staticcheck"), "lint types"
)  # They fail on what would not compile.

# Words in a subcommand, target, script name or MCP tool name. An earlier kind wins.
TARGET_WORDS = _kinds_by_name(
    test="""test tests spec specs e2e unit unittest integration itest nextest coverage cov smoke bench ci
        verify precommit preflight pytest jest vitest rspec phpunit eunit ct tarpaulin qa""",
    types="typecheck types type tsc mypy pyright dialyzer",
    lint="lint clippy vet credo analyze analyse eslint rubocop detekt ktlint validate diagnostics check",
    build="build compile assemble package bundle dist release archive all",
)

# Targets that tidy, fetch or describe, and so check nothing.
IDLE_TARGETS = word_set(
    """add cache clean config create deps doc docs download env fetch fmt format generate gen get help i info
    init install link list lock login ls metadata mod new outdated pin ps pub publish pull push remove rm
    search setup show stop sync tasks tidy tree trust uninstall update upgrade use venv version view which
    whoami why down kill images pip python tool audit restore require doctor devices emulators prebuild hex
    local dedupe prune pkg"""
)
GENERATOR_WORDS = word_set("gen generate codegen")

# Programs that drive a device, with the subcommands that only find or prepare one.
DEVICE_TOOLS = word_set("adb simctl devicectl")
DEVICE_SETUP = word_set(
    "devices list boot shutdown erase connect reverse forward kill-server start-server uninstall"
)

# Programs whose subcommand or target says what they do, with the kind of a bare call.
RUNNERS = {
    **dict.fromkeys(word_set("make gmake ninja xcodebuild scons"), "build"),
    **dict.fromkeys(word_set("rake"), "test"),
    **dict.fromkeys(
        word_set(
            """npm pnpm yarn bun deno turbo nx lerna rush moon just mise task mage invoke poe cargo cross go
            mix rebar3 gleam gradle gradlew mvn mvnw ant sbt mill lein dotnet swift flutter dart fastlane
            tuist bazel bazelisk buck2 meson zig stack cabal dune nimble crystal composer rails artisan uv
            poetry pdm hatch pipenv pixi rye bundle ng next nuxt nuxi vite astro expo eas tauri playwright
            cypress detox react-scripts react-native docker podman docker-compose terraform tofu helm nix
            forge hardhat dbt manage.py prisma wrangler mkdocs jekyll maturin trunk pio melos buf"""
        ),
        "",
    ),
}

# These rewrite files unless told only to look.
PACKAGE_MANAGERS = word_set("npm npx yarn pnpm pnpx bun bunx pip pip3 pipx uv uvx poetry pipenv conda brew")
FORMATTERS = word_set(
    """prettier biome black isort ruff gofmt gofumpt goimports rustfmt clang-format shfmt stylua swiftformat
    php-cs-fixer pint dprint taplo"""
)
LOOK_ONLY_WORDS = word_set(
    "check lint ci --check --check-formatted --verify-no-changes --dry-run --test -l -d"
)

# Programs that look at, move or describe things.
INERT = word_set(
    """: [ [[ . ag alias apk apt apt-get awk base64 basename bat bc brew break case cat cd chmod choco chown
    cmp code column comm command continue copy cp cut date declare del df diff dir dirname disown dnf dpkg du
    echo egrep esac eval exit export false fd fgrep file find findstr for gem gh git glab grep gunzip gzip
    head hexdump hostname id jj jq kill killall less ln local ls lsof md5 md5sum mkdir mktemp more move mv nl
    nvm od pacman paste patch pbcopy pgrep pip pkill pod popd printenv printf ps pushd pwd read readlink
    realpath return rev rg rm rmdir rsync scp sed seq set sha256sum shasum shift sleep sort source stat
    strings tac tail tar taskkill tee test touch tr trap tree true type uname uniq unset unzip wait wc where
    whereis which whoami winget xxd yay yq yum zip xcpretty xcbeautify open xdg-open start
    afplay asdf ast-grep bd but cloc clear cursor delta direnv dos2unix exa eza fnm fuser gt history iconv
    idea jira linear magick man nano netstat notify-send pbpaste rbenv rustup say sd shadcn shadcn-ui sips ss
    sw_vers task-master tasklist tig tokei trash vi vim nvim volta xattr xcode-select xcodegen xed zed
    apply_patch builtin elseif end envsubst foreach function gawk gsed if install nproc ping readonly select
    shopt sponge sysctl ulimit umask unlink uptime yes conda uuidgen pdfinfo pdftotext ffprobe
    truncate dd ed ex"""
)

BROWSER_WORDS = word_set(
    """browser playwright puppeteer chrome devtools selenium screenshot preview simulator sim emulator maestro
    appium mobile"""
)
CI_WORDS = word_set("workflow pipeline pipelines checks actions buildkite circleci jenkins deployment")
RUN_WORDS = word_set("run eval evaluate execute exec launch logs sql console play reload errors")
