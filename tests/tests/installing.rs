//! Installs the command away from the checkout, and follows the tutorial with it. These need the
//! three Rust targets and a registry, so only `.ci/run` asks for them.

use std::fs;
use std::path::Path;
use std::process::Command;

use talekiln_tests::programs::{build_folder, root, run};

fn shell(folder: &Path, home: &Path, script: &str) -> String {
    let path = format!("{}/bin:{}", home.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("bash");
    shell
        .args(["-euc", script])
        .current_dir(folder)
        .env("PATH", path)
        .env("XDG_DATA_HOME", home)
        .env("XDG_CACHE_HOME", home);
    // Third-party crates are then compiled once for all of these builds.
    shell
        .env("CARGO_BUILD_BUILD_DIR", build_folder().join("installing/shared"))
        .env("CARGO_PROFILE_DEV_DEBUG", "false");
    let output = run(shell.env("ROOT", root()).env("BUILT", build_folder().join("installing")), "");
    let said = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
    assert!(output.status.success(), "{script}\n{said}");
    said
}

/// The working tree as it stands, committed or not.
const COPY: &str = "mkdir copy; git -C $ROOT ls-files -z --cached --others --exclude-standard | tar -C $ROOT --null --ignore-failed-read -cT - | tar -xC copy; cd copy";
/// With the workspace's tuning for tests undone, both installations share their third-party crates.
const INSTALL: &str = r#"cargo install --quiet --debug --root .. --target-dir $BUILT \
    --config=profile.dev.package.{'"*"',proc-macro2,'"syn@3"',toml,toml_parser,talekiln-{compiler,engine,solver}}.{opt-level=0,debug-assertions=true}"#;

#[test]
#[ignore = "needs the three Rust targets"]
fn from_git_and_then_through_the_tutorial() {
    let temporary = tempfile::tempdir().unwrap();
    let home = temporary.path();
    let commit =
        "git init -q; git add -A; git -c user.name=t -c user.email=t@example.com commit -qm copy";
    shell(
        home,
        home,
        &format!(
            "{COPY}; {commit}; {INSTALL} --locked --git file://$PWD talekiln-cli; cd ..; rm -rf copy"
        ),
    );
    let (mut folder, page) =
        (home.to_owned(), fs::read_to_string(root().join("docs/tutorial.md")).unwrap());
    for (kind, block) in
        page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
    {
        match kind {
            "toml frame" => fs::write(folder.join("world.toml"), block).unwrap(),
            "toml more" => fs::write(
                folder.join("world.toml"),
                fs::read_to_string(folder.join("world.toml")).unwrap() + block,
            )
            .unwrap(),
            // What a reader types into a game is in the transcript that follows.
            "sh" => {
                let after = page
                    .split_once(block)
                    .unwrap()
                    .1
                    .split("```")
                    .nth(2)
                    .filter(|next| next.starts_with("transcript"));
                let typed = talekiln::transcript::commands(after.unwrap_or(""))
                    .collect::<Vec<_>>()
                    .join("\n");
                let lines: Vec<_> = block
                    .lines()
                    .filter(|line| {
                        !line.starts_with("rustup") && !line.starts_with("cargo install")
                    })
                    .collect();
                shell(
                    &folder,
                    home,
                    &format!("{{\n{}\n}} <<'END'\n{typed}\nEND", lines.join("\n")),
                );
                folder = lines
                    .iter()
                    .filter_map(|line| line.strip_prefix("cd "))
                    .fold(folder, |folder, inner| folder.join(inner));
            }
            _ => {}
        }
    }
    let plain = "cargo build -q --release; cargo run -q --example page; cargo build -q --release --target thumbv6m-none-eabi
        test -s target/lighthouse.html; ! readelf -l target/release/lighthouse | grep INTERP
        for game in target/release/lighthouse ./lighthouse; do sed -n 's/^> //p' transcripts/win.txt | $game | diff - transcripts/win.txt; done
        sed -i 's/Taken/Got/' transcripts/win.txt; ! cargo test -q";
    assert!(shell(&folder, home, plain).contains("- Got."));
}

#[test]
#[ignore = "needs the three Rust targets"]
fn from_packages() {
    let temporary = tempfile::tempdir().unwrap();
    let manual = fs::read_to_string(root().join("docs/tools.md")).unwrap();
    let steps = manual
        .split("```")
        .find(|block| block.contains("cargo package"))
        .unwrap()
        .trim_start_matches("sh");
    let steps =
        steps.replace("cargo install", &INSTALL.replace("..", temporary.path().to_str().unwrap()));
    let script = format!(
        "({COPY}\n{steps}); rm -rf copy; talekiln new game; cd game; cargo build -q; talekiln build -o game; ./game; target/debug/game"
    );
    assert_eq!(
        shell(temporary.path(), temporary.path(), &script).matches("A shed leans").count(),
        2
    );
}
