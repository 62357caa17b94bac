//! The lints, and the worlds that must not draw them.

use talekiln_compiler::{Recipe, load_text};

fn lints(world: &str, game: &str) -> (Vec<String>, String) {
    let frame = format!(
        "game = {{ title = 'T', start = 'hall'{game} }}\nroom.hall = {{ name = 'Hall', exits.east = 'yard' }}\nroom.yard = {{ name = 'Yard', exits.west = 'hall' }}\n"
    );
    let report = load_text(Recipe::new("world.toml").linted(true), &(frame + world))
        .unwrap_or_else(|report| panic!("{report}"))
        .warnings;
    let lint = |line: String| {
        serde_json::from_str::<serde_json::Value>(&line).unwrap()["lint"]
            .as_str()
            .map(str::to_owned)
    };
    (report.json().filter_map(lint).collect(), report.to_string())
}

#[test]
fn each_is_drawn_where_it_is_due_and_nowhere_else() {
    let mut reports = vec![];
    for case in include_str!("../cases/lints.txt").split("\n==").skip(1) {
        let (expected, world) = case.split_once('\n').unwrap();
        let (found, report) = lints(world, "");
        assert_eq!(found.join(" "), expected.trim(), "{world}\n{report}");
        assert!(lints(world, &format!(", allow = {found:?}")).0.is_empty());
        reports.extend(Some(report).filter(|report| !report.is_empty()));
    }
    insta::assert_snapshot!(reports.join("\n\n"));
}

#[test]
fn a_misspelt_allowance_is_pointed_out() {
    assert!(lints("# allow(wayback)", "").1.contains("did you mean `way_back`?"));
}

#[test]
fn an_unknown_lint_or_a_bad_ifid_is_an_error() {
    for (key, fault) in
        [("allow = ['wayback']", "did you mean `way_back`?"), ("ifid = 'x'", "an IFID is")]
    {
        let world = format!("[game]\ntitle = 'T'\nstart = 'a'\n{key}\n[room.a]\nname = 'A'");
        assert!(
            load_text(Recipe::new("w.toml").linted(false), &world)
                .err()
                .unwrap()
                .to_string()
                .contains(fault)
        );
    }
}
