//! The examples in the README and `docs/`. `UPDATE=1` rewrites their transcripts.
//!
//! Each `toml` or `machine` block is a world, and must compile. One with no `[game]` is added to the page's
//! last block that has one and is marked `frame`, and stays there if it is marked `more`. A `transcript` block is played in the world
//! before it. A `rust` block must be part of some file that is built.

use talekiln_tests::programs::root;
use talekiln_tests::{Session, compile};

const RUST_FILES: [&str; 7] = [
    "games/salt-marsh/src/main.rs",
    "compiler/cli/template/build.rs",
    "compiler/cli/src/kit.rs",
    "games/salt-marsh/src/server.rs",
    "games/little-cave/src/main.rs",
    "tests/tests/building.rs",
    "tests/tests/hosting.rs",
];

#[test]
fn examples_hold() {
    let squeeze = |code: &str| code.split_whitespace().collect::<String>();
    let rust = RUST_FILES.map(|file| squeeze(&std::fs::read_to_string(root().join(file)).unwrap()));
    let pages = talekiln::transcript::files(&root().join("docs"), "md").into_iter();
    let mut transcripts = 0;
    for path in pages.chain([root().join("README.md")]) {
        let page = std::fs::read_to_string(&path).unwrap();
        let (mut frame, mut world) = (String::new(), None);
        let mut parts: Vec<String> = page.split("```").map(str::to_owned).collect();
        for block in parts.iter_mut().skip(1).step_by(2) {
            match block.split_once('\n').unwrap() {
                ("toml frame", text) => {
                    world = Some(compile({
                        frame = text.to_owned();
                        text
                    }))
                }
                ("toml more", text) => {
                    frame += text;
                    world = Some(compile(&frame))
                }
                ("toml", text) if text.contains("[game]") => world = Some(compile(text)),
                ("toml", text) => world = Some(compile(&format!("{frame}{text}"))),
                ("machine", text) => {
                    world = Some(talekiln_compiler::load_text("game.machine", text).unwrap().output)
                }
                ("transcript", text) => {
                    *block = format!("transcript{}", Session::new(world.unwrap()).replay(text));
                    transcripts += 1;
                }
                ("rust", code) => assert!(
                    rust.iter().any(|file| file.contains(&squeeze(code))),
                    "{path:?}: {code}"
                ),
                _ => {}
            }
        }
        if std::env::var_os("UPDATE").is_some() {
            std::fs::write(&path, parts.join("```")).unwrap();
        } else {
            assert_eq!(parts.join("```"), page, "{path:?}");
        }
    }
    assert!(transcripts > 20);
}

#[test]
fn every_stock_verb_is_in_the_manual() {
    let manual = std::fs::read_to_string(root().join("docs/verbs.md")).unwrap();
    for file in ["looking", "handling", "moving", "people", "chatter", "session"] {
        let path = root().join(format!("compiler/library/{file}.toml"));
        let library: toml::Table = std::fs::read_to_string(path).unwrap().parse().unwrap();
        for (id, verb) in library["verb"].as_table().unwrap() {
            let patterns = verb["patterns"].as_array().unwrap().iter();
            let patterns = Vec::from_iter(patterns.map(|pattern| pattern.as_str().unwrap()));
            let group = verb.get("group").map_or("", |group| group.as_str().unwrap());
            let row = format!("| `{id}` | `{}` | {group} |", patterns.join("`, `"));
            assert!(manual.contains(&row), "docs/verbs.md lacks\n{row}");
        }
    }
}
