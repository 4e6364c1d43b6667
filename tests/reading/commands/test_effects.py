import pytest

from beast_ledger.models.reading.commands import effects_of, effects_of_call
from tests.support.turns import call


def gathered(line, field):
    return [value for effect in effects_of(line) for value in getattr(effect, field)]


@pytest.mark.parametrize(
    "line",
    [
        'out="$(pytest -q)"; echo "$out" | tail -1',
        "out=`pytest -q`",
        'echo "result: $(cd api && pytest -q)"',
        "diff <(pytest -q) expected",
        "cat > notes.md <<'END-DOC'\nit's \"odd\nEND-DOC\npytest -q",
        'cat <<-"A B" >/dev/null\n\ttext\n\tA B\npytest -q',
        "cat <<\\E.1\n$(rm x)\nE.1\npytest -q",
        "(cd api; { pytest -q; }) 2>&1 | tail",
        "for d in a b; do (cd $d && pytest -q) || break; done",
        "if ! pytest -q; then exit 1; fi",
        "case $1 in unit) pytest -q;; esac",
        'check() { "$@" | tail; }; check pytest -q',
        "function t { pytest -q; }\nt",
        'RUN="uv run pytest"; $RUN -q',
        "bash -euc 'cd api && pytest -q'",
        "bash <<'E'\npytest -q\nE",
        'eval "pytest -q"',
        "ls -d */ | xargs -n1 -I{} sh -c 'cd {} && pytest -q'",
        "find . -name tox.ini -execdir pytest -q \\;",
        "time -p sudo -u app env A=1 nice -n 5 timeout -k 1 60 python3 -X dev -m pytest -q",
    ],
)
def test_a_check_is_found_wherever_it_runs(line):
    assert [effect.words for effect in effects_of(line) if "test" in effect.kinds] == [["pytest", "-q"]]


@pytest.mark.parametrize(
    "line",
    [
        "echo '$(pytest)'",
        "echo done # pytest",
        "cat <<'END-DOC'\npytest\nEND-DOC",
        'git commit -m "$(cat <<\'E\'\nRun it\npytest (it\'s "quick")\nE\n)"',
        "t() { pytest; }",
        "runners=(pytest jest)",
        "case $1 in pytest) echo yes;; esac",
        "make -n test",
    ],
)
def test_a_check_that_is_only_mentioned_is_none(line):
    assert gathered(line, "kinds") == []


@pytest.mark.parametrize(
    ("line", "writes"),
    [
        ("sed -Ei 's/a/b/' a.py b.py", ["a.py", "b.py"]),
        ("sed -E -i.bak -e s/a/b/ -e s/c/d/ a.py", ["a.py"]),
        ("sed -i '' s/a/b/ a.py", ["a.py"]),
        ("sed --in-place=.old s/a/b/ a.py", ["a.py"]),
        ("sed -n 1,9p a.py", []),
        ("perl -0777 -pi -e s/a/b/ a.py", ["a.py"]),
        ("perl -Ilib -e print a.pl", []),
        ("awk -i inplace '{print}' a.py", ["a.py"]),
        ("grep -l a src | xargs sed -i s/a/b/", ["*"]),
        ("find src -name '*.py' -exec sed -i s/a/b/ {} +", ["src/*.py"]),
        ("for f in a b; do sed -i s/a/b/ $f.py; done", ["a.py", "b.py"]),
        ("echo 1 | sudo tee -a a.py", ["a.py"]),
        ("truncate -s 0 a.py", ["a.py"]),
        ("ed -s a.py <<E\n1d\nw\nE", ["a.py"]),
        ("ed -s a.py < script", ["a.py"]),
        ("printf '1d\\nwq\\n' | ed a.py", ["a.py"]),
        ("echo ,p | ed -s a.py", []),
        ("ex -sc '%s/a/b/|x' a.py", ["a.py"]),
        ("vim -es +1d +wq a.py", ["a.py"]),
        ("vim a.py", []),
        ("git show main:a.json > a.json", ["a.json"]),
        ("git show --format=a:b > a.json", []),
        ("pytest | tee out.py", []),
        ("pytest > out.json", []),
        ("sed s/a/b/ a.py > t && mv t a.py", ["t", "a.py"]),
        ("cp a.py b.py src/", ["src/a.py", "src/b.py"]),
        ("git mv a.py b.py", ["b.py"]),
        ("git apply <<E\n--- a/a.py\n+++ b/a.py\nE", ["a.py"]),
        ("git apply --check fix.patch", []),
        ("python - <<E\nt = open('in.txt').read()\np = Path('a.py')\np.write_text(t)\nE", ["a.py"]),
        ("node -e \"fs.writeFileSync('a.js', s)\"", ["a.js"]),
        ("python -c \"print(open('a.py').read())\"", []),
        ("ssh box 'sed -i s/a/b/ a.py'", []),
        ("[[ a > b ]] && echo $((2 > 1))", []),
    ],
)
def test_the_files_written(line, writes):
    assert gathered(line, "writes") == writes


def test_the_files_removed():
    assert gathered("rm -f a.py; git rm b.py; git rm --cached c.py; mv d.py e.py", "removes") == [
        "a.py",
        "b.py",
        "d.py",
    ]


@pytest.mark.parametrize(
    ("line", "folders"),
    [
        ("cd a && ls; cd b; ls; cd -; ls", ["a", "a/b", "a"]),
        ("(cd a; ls); ls", ["a", ""]),
        ("pushd /a; ls; popd; ls", ["/a", ""]),
        ("D=/a; cd $D/b && bash -c 'cd c; ls'; ls", ["/a/b/c", "/a/b"]),
    ],
)
def test_the_folder_follows_cd(line, folders):
    assert [effect.folder for effect in effects_of(line) if effect.program == "ls"] == folders


@pytest.mark.parametrize(
    ("arguments", "change"),
    [
        *[(each, "stash") for each in ("stash", "stash -u", "stash push -m wip a.py", "-C api stash save")],
        *[(each, "unstash") for each in ("stash pop -q", "stash apply stash@{1}")],
        *[(each, "switch") for each in ("checkout main", "switch -", "checkout v1.2", "checkout fix/cart")],
        *[(each, "branch") for each in ("checkout -b fix", "switch -c fix")],
        *[(each, "merge") for each in ("pull --rebase", "merge main", "cherry-pick 1a2b", "revert HEAD")],
        *[(each, "discard") for each in ("checkout .", "checkout main -- a", "restore a.py", "reset --hard")],
        *[
            (each, "")
            for each in ("stash list", "reset HEAD~1", "restore --staged a", "merge --abort", "add .")
        ],
    ],
)
def test_the_change_to_gits_state(arguments, change):
    assert effects_of(f"git {arguments}")[0].git == change


@pytest.mark.parametrize(
    ("line", "picked", "left_out"),
    [
        ("pytest -q -x tests/ --cov src -n 4", [], []),
        ("pytest tests/test_cart.py::test_sum", ["tests/test_cart.py::test_sum"], []),
        ("pytest -k 'not slow' --deselect a.py::b", [], ["slow", "a.py::b"]),
        ("go test -run Sum ./...", ["Sum"], []),
        ("cargo test -p shop sum", ["sum"], []),
        ("pnpm --filter web test", [], []),
        ("npm test -- cart", ["cart"], []),
        ("mvn test -Dtest=CartTest", ["CartTest"], []),
    ],
)
def test_which_tests_are_chosen(line, picked, left_out):
    assert (gathered(line, "picked"), gathered(line, "left_out")) == (picked, left_out)


@pytest.mark.parametrize(
    ("line", "safeguard"),
    [
        ("bash -c 'git commit -anm x'", "hooks"),
        ("export HUSKY=0; git push", "hooks"),
        ("env SKIP=mypy git commit -m x", "hooks"),
        ("git -c commit.gpgsign=false commit", "signing"),
        ("git commit -m --no-verify", None),
        ("git commit -mnote", None),
        ("git push -n", None),
    ],
)
def test_a_bypass(line, safeguard):
    assert (effects_of(line)[-1].bypass or [None])[0] == safeguard


def test_powershell_has_its_own_quoting():
    line = "$note = @'\nit's prose\nmake test\n'@\nWrite-Host \"a`nb\"\n$out = dotnet test"
    assert [each.program for each in effects_of_call(call("PowerShell", command=line)) if each.kinds] == [
        "dotnet"
    ]
