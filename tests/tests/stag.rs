//! STAG's files, and the rules that its format leaves open.

use talekiln_compiler::{Compiled, Recipe, Report, load};
use talekiln_tests::Session;

const ENTITIES: &str = r#"digraph layout {
  subgraph locations {
    subgraph cluster1 {
      yard [description = "A yard"];
      subgraph artefacts { rope [description = "A rope"]; bell [description = "A bell"]; }
      subgraph furniture { well [description = "A well"]; }
    }
    subgraph cluster2 {
      lane [description = "A lane"];
      subgraph characters { goat [description = "A goat"]; }
    }
    subgraph cluster3 { shaft [description = "A shaft"]; }
  }
  subgraph paths { yard -> lane; lane -> yard; }
}
"#;

fn compile(entities: &str, actions: &str) -> (Option<Session>, String) {
    let folder = tempfile::tempdir().unwrap();
    let game = folder.path().join("game");
    std::fs::create_dir(&game).unwrap();
    let [dot, other] = [("entities.dot", entities), ("actions", actions)].map(|(name, text)| {
        std::fs::write(game.join(name), text).unwrap();
        game.join(name)
    });
    let show = |report: Report| report.to_string().replace(&format!("{}/", game.display()), "");
    match load(Recipe::new(dot).actions(other)) {
        Ok(Compiled { output, warnings }) => (Some(Session::new(output)), show(warnings)),
        Err(report) => (None, show(report)),
    }
}

/// Each action is `triggers; subjects; consumed; produced`, with commas between names.
fn xml(actions: &[&str]) -> String {
    let parts = [
        ("triggers", "keyphrase"),
        ("subjects", "entity"),
        ("consumed", "entity"),
        ("produced", "entity"),
    ];
    let actions = actions.iter().map(|action| {
        let lists = action.split(';').zip(parts).map(|(names, (list, item))| {
            let items: String =
                names.split(',').map(|name| format!("<{item}>{name}</{item}>")).collect();
            format!("<{list}>{items}</{list}>")
        });
        format!("<action>{}<narration>Done.</narration></action>\n", lists.collect::<String>())
    });
    format!("<actions>\n{}</actions>", actions.collect::<String>())
}

fn game(actions: &[&str]) -> Session {
    let (session, report) = compile(ENTITIES, &xml(actions));
    session.unwrap_or_else(|| panic!("{report}"))
}

#[test]
fn paths_open_and_close_only_from_where_the_player_stands() {
    let mut game = game(&["lower;rope;;shaft", "block;rope;lane;"]);
    assert!(
        game.replay("> get rope\n> goto lane\n> lower rope\n> look")
            .ends_with("Paths lead to: yard, shaft\n")
    );
    assert!(game.play("goto yard").ends_with("Paths lead to: lane\n"));
    assert!(game.replay("> block rope\n> look").ends_with("No path leads from here.\n"));
}

#[test]
fn effects_reach_anywhere_but_into_another_players_hands() {
    let mut game = game(&["call;well;;goat,bell", "sink;well;rope;"]);
    game.replay("> Bo: get rope\n> Ada: get bell");
    assert_eq!(game.play("Ada: sink well"), "You can't do that here and now.\n");
    assert_eq!(game.play("Bo: call well"), "You can't do that here and now.\n");
    assert_eq!(
        game.play("Ada: call goat well"),
        "I don't see what \"goat\" has to do with that.\n"
    );
    assert_eq!(game.play("Ada: call well"), "Done.\n");
    assert!(
        game.play("Bo: look")
            .contains("- bell: A bell\n- well: A well\n- goat: A goat\nAlso here: Ada\n")
    );
    game.play("Bo: sink well");
    assert_eq!(game.holder_of("rope"), "storeroom");
}

#[test]
fn death_comes_after_every_other_effect() {
    let mut game =
        game(&["ram;goat;health,health;", "gore;goat;health;bell", "rest;goat;health;health"]);
    game.replay("> get rope\n> goto lane\n> ram goat\n> rest goat");
    assert_eq!(game.play("health"), "Your health is 1.\n");
    assert!(game.play("gore goat").starts_with("Done.\nYou die."));
    assert_eq!(["player", "rope", "bell"].map(|id| game.holder_of(id)), ["yard", "lane", "lane"]);
    assert_eq!(game.play("health"), "Your health is 3.\n");
}

#[test]
fn subjects_that_are_places_missing_or_undeclared() {
    let mut game =
        game(&["sweep;lane;;", "hum a tune;;;", "rub;well,genie;;", "tap;well;genie;genie"]);
    for (line, is_done) in [
        ("sweep lane", false),
        ("hum a tune!", true),
        ("hum tune", false),
        ("hum a tune by the well", false),
        ("rub well", false),
        ("tap-well", true),
        ("tap wells", false),
        ("goto lane", false),
        ("lane: sweep lane", false),
        ("sweep lane", true),
    ] {
        assert_eq!(game.play(line) == "Done.\n", is_done, "{line}: {}", game.reply);
    }
}

#[test]
fn names_and_texts_are_only_text() {
    let odd = r#"north [description = "{player} \"}}"]; "Old-Key" [description = <<b>x</b>>]; if; here; x_; 7; min; café; self"#;
    let entities = ENTITIES.replace(r#"rope [description = "A rope"]"#, odd);
    let json = r#"{"actions": [{"triggers": ["ring"], "subjects": ["old-key", "NORTH", "if", "CAFÉ", "min"], "consumed": ["here", "7"],
        "produced": ["shaft", "health"], "narration": "{1 +\n1} \"); win(\""}]}"#;
    let (game, report) = compile(&entities, json);
    let mut game = game.unwrap_or_else(|| panic!("{report}"));
    assert_eq!(game.play("ring Old-key, café"), "{1 + 1} \"); win(\"\n");
    assert!(
        game.play("look").contains("- north: {player} \"}}\n- Old-Key: x\n- if\n- x_\n- min\n"),
        "{}",
        game.reply
    );
    assert_eq!(game.holder_of("bell"), "yard");
    assert!(game.world.find("unplaced").is_some());
}

#[test]
fn any_way_of_writing_the_graph_gives_the_same_game() {
    let odd = ENTITIES
        .replace(
            "digraph layout {",
            "\u{feff}/* a */ strict DiGraph {\n# b\nsplines=ortho graph [a=1 b=-.5] // c",
        )
        .replace(
            "yard -> lane; lane -> yard;",
            "edge [x=y] {Yard} -> lane:n -> subgraph { yard } [a=b]",
        )
        .replace("\"A well\"];", "\"A \" + \"we\\\nll\", shape=box][x=y]")
        .replace('\n', "\r\n");
    let tour = |entities| {
        compile(entities, "\n<?xml version='1.0'?><actions/>")
            .0
            .unwrap()
            .replay("> look\n> goto lane\n> goto yard")
    };
    assert_eq!(tour(&odd), tour(ENTITIES));
}

#[test]
fn lists_hyphens_and_repeated_parts_lose_nothing() {
    let entities = ENTITIES
        .replace(
            "rope [",
            "edge-tool, graph-paper [description = <Salt &amp; old<br/>ink>]; rope [",
        )
        .replace(
            "yard -> lane; lane -> yard;",
            "yard -> lane, shaft, lane -> yard; lane, shaft -> yard",
        );
    let json = r#"{"actions": [{"triggers": ["ring"], "triggers": ["toll"], "subjects": ["bell"],
        "consumed": [], "produced": [], "Narration": "Ding.", "narration": "Dong."}]}"#;
    let (game, report) = compile(&entities, json);
    let mut game = game.unwrap_or_else(|| panic!("{report}"));
    let seen = game.play("look");
    assert!(seen.contains("- edge-tool: Salt & old ink\n- graph-paper: Salt & old ink"), "{seen}");
    assert_eq!(game.replay("> ring bell\n> toll bell").matches("Ding. Dong.").count(), 2);
    for place in ["shaft", "yard", "lane", "yard"] {
        game.play(format!("goto {place}"));
        assert_eq!(game.holder_of("player"), place);
    }
}

#[test]
fn entities_cannot_swell_a_file() {
    let declared = format!("<!DOCTYPE actions [<!ENTITY a '{}'>]>", "a".repeat(10_000));
    let with =
        |count| declared.clone() + &xml(&["ring;bell;;"]).replace("Done.", &"&a;".repeat(count));
    assert_eq!(compile(ENTITIES, &with(2)).0.unwrap().play("ring bell").len(), 20_001);
    assert!(compile(ENTITIES, &with(5000)).1.contains("more than 32 MiB"));
}

#[test]
fn faults_name_their_place() {
    let sound = xml(&["ring;bell;;"]);
    let edit = |old, new| (ENTITIES.replacen(old, new, 1), sound.clone());
    let actions = |text: &str| (ENTITIES.to_owned(), text.to_owned());
    let secret = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&secret, "ring").unwrap();
    let outside =
        format!("<!DOCTYPE actions [<!ENTITY x SYSTEM 'file://{}'>]>\n", secret.path().display());
    let files = [
        edit("digraph", "graph"),
        edit("\"A rope\"]", "\"A rope\""),
        edit("\"A shaft\"", "\"A shaft"),
        edit("yard -> lane", "yard -- lane"),
        edit("yard -> lane", "yard -> lame -> bell"),
        edit("yard; }\n}", "yard; }"),
        edit("subgraph paths", "/* subgraph paths"),
        edit("subgraph paths", "loose; subgraph path"),
        edit("furniture { well", "furnitur { well"),
        edit("well [", "Rope; look; storeroom ["),
        edit("shaft [", "pit; shaft ["),
        edit("{ shaft [description = \"A shaft\"]; }", "{ }"),
        edit("A well", "A \u{1b}well"),
        ("digraph {}".to_owned(), sound.clone()),
        (format!("digraph {}", "{\n".repeat(100_000)), sound.clone()),
        actions(""),
        actions(&sound.replace("</triggers>", "")),
        actions(&sound.replace("</actions>", "")),
        actions(&sound.replace("Done.", "Salt & pepper")),
        actions(&(outside + &sound.replace(">ring<", ">&x;<"))),
        actions(
            &sound
                .replace("produced>", "produce>")
                .replace(">ring<", "><")
                .replace("entity>", "item>"),
        ),
        actions(
            "<actions><gameAction>oops<triggers><keyword>ring</keyword></triggers>\n<subjects><entityCategory>bel</entityCategory></subjects></gameAction></actions>",
        ),
        actions(&"<a>\n".repeat(2_000_000)),
        actions("{\"actions\": [\n{\"triggers\": [\"ring\",]}]}"),
        actions("{\"actions\": [\n{\"triggers\": \"ring\"},\n{\"trigger\": []}, 7]}"),
        actions("{\"action\": []}"),
    ];
    let reports = files.map(|(entities, actions)| compile(&entities, &actions).1);
    assert!(reports.iter().all(|report| report.contains("-->")), "{reports:#?}");
    insta::assert_snapshot!(reports.join("\n\n"));
}

#[test]
fn a_default_describes_the_nodes_after_it_in_its_own_graph() {
    let entities = ENTITIES
        .replace("rope [description = \"A rope\"];", "nail; node [description = Junk]; rope;")
        .replace("well [description = \"A well\"]", "well");
    let mut game = compile(&entities, &xml(&[])).0.unwrap();
    let seen = game.play("look");
    assert_eq!(seen.matches("Junk").count(), 1, "{seen}");
    assert!(seen.lines().any(|line| line.contains("rope") && line.contains("Junk")), "{seen}");
    assert!(seen.contains("A bell"), "{seen}");
}
