//! A game in a crate of its own, baked by the macro and by a build script.

use std::path::PathBuf;
use std::process::Command;

use talekiln_tests::programs::{build_folder, root, run};

const BUILD_SCRIPT: &str = r#"
fn main() {
    talekiln::build("world.toml");
}
"#;

const BUILT_MAIN: &str = r#"
static WORLD: talekiln::World = talekiln::built_world!();

fn main() -> std::process::ExitCode {
    talekiln::play(&WORLD, &mut [0; WORLD.memory()])
}
"#;

const MACRO_MAIN: &str = r#"
static WORLD: talekiln::World = talekiln::world!("world.toml");

fn main() -> std::process::ExitCode {
    talekiln::play(&WORLD, &mut [0; WORLD.memory()])
}
"#;

const WORLD: &str = "[game]\ntitle = 'First'\nstart = 'hall'\ninclude = ['hall.toml']\n";

/// Gives its folder, and a way to build and run it.
fn game_crate(
    name: &str,
    main: &str,
    build_script: Option<&str>,
) -> (PathBuf, impl Fn() -> String + use<>) {
    let folder = build_folder().join("building").join(name);
    std::fs::create_dir_all(folder.join("src")).unwrap();
    let write = |file: &str, text: &str| std::fs::write(folder.join(file), text).unwrap();
    let talekiln = format!("talekiln = {{ path = {:?}", root().join("runtime/facade"));
    let for_script = format!(
        "[build-dependencies]\n{talekiln}, default-features = false, features = ['build'] }}"
    );
    let package = format!("[workspace]\n[package]\nname = '{name}'\nedition = '2024'");
    write(
        "Cargo.toml",
        &format!(
            "{package}\n[dependencies]\n{talekiln} }}\n{}",
            build_script.map_or("", |_| &for_script)
        ),
    );
    write("Cargo.lock", include_str!("../../Cargo.lock"));
    write("src/main.rs", main);
    build_script.inspect(|script| write("build.rs", script));
    (folder.clone(), move || {
        let mut cargo = Command::new(env!("CARGO"));
        let output = run(
            cargo.current_dir(&folder).args([
                "run",
                "--quiet",
                "--offline",
                "--target-dir",
                "../target",
            ]),
            "",
        );
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    })
}

fn edits_are_rebuilt(name: &str, main: &str, build_script: Option<&str>) {
    let (folder, play) = game_crate(name, main, build_script);
    let write = |file: &str, text: &str| std::fs::write(folder.join(file), text).unwrap();
    write("world.toml", WORLD);
    write("hall.toml", "[room.hall]\nname = 'Old Hall'\n");
    assert_eq!(play(), "First\n\nOld Hall\n");
    write("world.toml", &WORLD.replace("First", "Second"));
    assert_eq!(play(), "Second\n\nOld Hall\n");
    write("hall.toml", "[room.hall]\nname = 'New Hall'\ndark = 'turns > 0 && hal.visited'\n");
    let errors = play();
    assert!(
        errors.contains("hall.toml:3:22") && errors.contains("did you mean `hall`?"),
        "{errors}"
    );
    // It would end a literal or a comment, and rustc refuses the last letter in either.
    let odd = "\" */ \\n; é\u{202e}";
    write("hall.toml", &format!("[room.hall]\nname = '{odd}'\ntext = 'a{}{odd}'", " ".repeat(200)));
    assert_eq!(play(), format!("Second\n\n{odd}\na{}{odd}\n", " ".repeat(200)));
}

#[test]
fn by_the_macro() {
    edits_are_rebuilt("by-macro", MACRO_MAIN, None);
}

#[test]
fn by_a_build_script() {
    edits_are_rebuilt("by-script", BUILT_MAIN, Some(BUILD_SCRIPT));
}

#[test]
fn a_build_script_takes_a_stag_game() {
    let script = format!(
        "fn main() {{ talekiln::build(talekiln::Recipe::new({:?}).players(2)); }}",
        root().join("games/salt-marsh")
    );
    let (_, play) = game_crate("stag", BUILT_MAIN, Some(&script));
    assert!(play().contains("Paths lead to: smokehouse"), "{}", play());
}

#[test]
fn the_same_world_gives_the_same_code() {
    let bake =
        || talekiln_compiler::bake(root().join("tests/fixtures/manor.toml")).ok().unwrap().output;
    let first = bake();
    assert!((0..5).all(|_| bake() == first));
}
