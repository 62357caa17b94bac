//! `talekiln solve`, run as an author would.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use talekiln_tests::locks::{self, FLAWS, LOCKS, SHAPES};
use talekiln_tests::programs::{games, program, root, run};

static TALEKILN: LazyLock<PathBuf> = LazyLock::new(|| program("talekiln"));

const HALL: &str = "[game]\ntitle = 'Test'\nstart = 'hall'\n[room.hall]\nname = 'Hall'\n";

#[derive(Debug)]
struct Answer {
    status: i32,
    commands: Vec<String>,
    verdict: String,
}

fn ask(arguments: &[&str], world: &Path, input: &str) -> Answer {
    let output = run(Command::new(&*TALEKILN).args(arguments).arg(world), input);
    let [commands, verdict] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    Answer {
        status: output.status.code().unwrap(),
        commands: commands.lines().map(str::to_owned).collect(),
        verdict,
    }
}

/// Whatever it prints must play, and win only if it says so.
fn solve(arguments: &str, world: &Path) -> Answer {
    let answer = ask(&arguments.split(' ').collect::<Vec<_>>(), world, "");
    if !answer.commands.is_empty() {
        let played = ask(&["play", "--seed", "0"], world, &(answer.commands.join("\n") + "\n"))
            .commands
            .join("\n");
        assert_eq!(
            played.contains("RESTART or QUIT"),
            !arguments.contains("--dead-ends"),
            "{answer:?}\n{played}"
        );
        assert!(!played.contains("You have lost"), "{played}");
    }
    answer
}

fn solve_text(arguments: &str, text: &str) -> Answer {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("world.toml"), text).unwrap();
    solve(arguments, folder.path())
}

#[track_caller]
fn expect(answer: Answer, status: i32, words: &[&str]) -> Vec<String> {
    assert!(
        answer.status == status && words.iter().all(|word| answer.verdict.contains(word)),
        "{answer:?}"
    );
    answer.commands
}

#[test]
fn every_bundled_game_with_an_ending_is_won() {
    for (game, _) in games() {
        match game.ends_with("salt-marsh") {
            true => expect(solve("solve", &game), 1, &["--goal"]),
            false => expect(solve("solve --time 900", &game), 0, &["can be won"]),
        };
    }
}

#[test]
fn cloak_is_won_in_five_commands_and_ruined_in_two() {
    let cloak = root().join("games/cloak");
    assert_eq!(expect(solve("solve", &cloak), 0, &[]).len(), 5);
    let words = ["before = \"go *\"", "`scuffs` is 2", "before = \"*\"", "Found 2 dead ends"];
    assert_eq!(expect(solve("solve --dead-ends", &cloak), 1, &words).len(), 2);
}

#[test]
fn worlds_of_many_locks_get_their_verdicts() {
    for (seed, (shape, kind)) in (0..).zip(SHAPES.into_iter().zip(LOCKS)) {
        for flaw in FLAWS {
            let world = locks::world(16, shape, kind, flaw, seed);
            let &(question, status) = locks::questions(flaw).last().unwrap();
            expect(solve_text(question, &world), status, &[]);
        }
        expect(
            solve_text("solve", &locks::world(16, shape, kind, locks::Flaw::ShortCut, seed)),
            0,
            &[],
        );
    }
}

#[test]
fn one_heap_is_told_from_another_by_its_holder() {
    let world = format!(
        "{HALL}[thing.jar]\nname = 'jar'\nin = 'hall'\nis = ['container', 'fixed']
        [thing.tin]\nname = 'tin'\nin = 'hall'\nis = ['container', 'fixed']
        [thing.bead]\nname = 'bead'\ncount = {{ jar = 4, tin = 4 }}
        [[rule]]\nevery = 1
        do = 'if HOLDER.count(bead) == 1 {{ win(); }} else {{ lose(); }}'"
    );
    let commands = ["jar", "tin"]
        .map(|holder| expect(solve_text("solve", &world.replace("HOLDER", holder)), 0, &[]));
    assert_eq!(commands, [["take 3 beads"], ["take 3 beads from tin"]]);
}

#[test]
fn a_spare_behind_a_door_that_locks_for_good_is_no_help() {
    let world = format!(
        "{HALL}exits.north = 'door'
        [room.study]\nname = 'Study'\nexits.south = 'door'
        [thing.door]\nname = 'door'\nbetween = ['hall', 'study']\nis = ['open', 'lockable']
        [kind.ticket]
        [thing.pass]\nname = 'paper pass'\nkind = 'ticket'\nin = 'player'
        [thing.spare]\nname = 'spare pass'\nkind = 'ticket'\nin = 'hall'
        [thing.clerk]\nname = 'clerk'\nin = 'study'\nis = ['person']
        [[rule]]\nenter = 'study'\ndo = 'door.open = false; door.locked = true;'
        [[rule]]\ninstead = 'burn pass'\nat = 'study'\ndo = 'pass.remove();'
        [[rule]]\ninstead = 'show ticket to clerk'\ndo = 'win();'"
    );
    let words = [
        "path: go north. burn paper pass\n",
        "`pass` is gone",
        "path: drop paper pass. go north\n",
        "Found 2",
    ];
    expect(solve_text("solve --dead-ends", &world), 1, &words);
}

#[test]
fn a_key_in_an_open_box_is_found() {
    let world = format!(
        "{HALL}exits.north = 'door'
        [room.yard]\nname = 'Yard'
        [thing.door]\nname = 'door'\nbetween = ['hall', 'yard']\nis = ['locked']\nkey = 'key'
        [thing.box]\nname = 'box'\nin = 'hall'\nis = ['container', 'open', 'fixed']
        [thing.key]\nname = 'key'\nin = 'box'
        [[rule]]\nenter = 'yard'\ndo = 'win();'
        [[rule]]\nafter = 'open door'\npoints = 3"
    );
    assert_eq!(expect(solve_text("solve", &world), 0, &[]).len(), 2);
    expect(solve_text("solve --dead-ends", &world), 0, &["no dead end"]);
    let sealed = world.replace("'open', 'fixed']", "'locked', 'fixed']\nkey = 'key'");
    let words = [
        "cannot be won",
        "Rooms never reached (1)",
        "yard",
        "enter = 'yard'",
        "Points never reached: 3 of 3",
    ];
    assert!(expect(solve_text("solve", &sealed), 1, &words).is_empty());
}

#[test]
fn goals_serve_any_world() {
    let marsh = root().join("games/salt-marsh");
    let answer =
        ask(&["solve", "--goal", "player.contents().count(|thing| true) == 2"], &marsh, "");
    assert!(expect(answer, 0, &["can be met"]).len() >= 2);
    expect(ask(&["solve", "--goal", "player.has(nonsuch)"], &marsh, ""), 2, &["--goal", "nonsuch"]);
    let cloak = root().join("games/cloak");
    assert_eq!(expect(ask(&["solve", "--goal", "hook.has(cloak)"], &cloak, ""), 0, &[]).len(), 2);
    expect(ask(&["solve", "--goal", "player.has(hook)"], &cloak, ""), 1, &["cannot be met"]);
}

/// Its analysis would take far longer, nearly all of it within one verb.
#[test]
fn the_time_limit_holds_while_the_rules_are_read() {
    let pair = |n| {
        format!(
            "[thing.b{n}]\nname = 'box{n}'\nin = 'hall'\nis = ['container', 'openable']
            [thing.g{n}]\nname = 'gem{n}'\nin = 'b{n}'\n"
        )
    };
    let things: String = (0..1000).map(pair).collect();
    let world = format!("{HALL}{things}[[rule]]\nafter = 'take g3'\ndo = 'win();'");
    expect(solve_text("solve --time 2", &world), 3, &["time ran out"]);
}

#[test]
fn what_is_not_covered_is_named_and_never_proved() {
    let rule = |head: &str, trigger: &str, code: &str| {
        format!(
            "{HALL}[vars]\nn = 0\n[verb.dial]\npatterns = ['dial N:number']\n{head}\n[[rule]]\ninstead = '{trigger}'\ndo = '{code}'"
        )
    };
    let dice = rule("", "jump", "if chance(1, 20) { win(); }");
    expect(solve_text("solve", &dice), 0, &["--seed 0"]);
    expect(solve_text("solve --dead-ends", &dice), 3, &["chance"]);
    assert_eq!(
        expect(
            solve_text("solve", &rule("", "dial N", "if N > 4710 && N < 4712 { win(); }")),
            0,
            &[]
        ),
        ["dial 4711"]
    );
    expect(solve_text("solve", &rule("", "dial N", "if N > 5 && N < 6 { win(); }")), 1, &[]);
    expect(
        solve_text("solve", &rule("", "dial N", "if N * N == 1522756 { win(); }")),
        3,
        &["`dial`", "typed number"],
    );
    let native = rule("[native.lucky]\ngives = false", "jump", "if lucky() { win(); }");
    expect(solve_text("solve", &native), 3, &["`lucky` affects"]);
    let odd = rule("", "jump", "n += 2; if n * 3 == 33 { win(); }");
    expect(solve_text("solve --time 1", &odd), 3, &["`n` can count", "time ran out"]);
    expect(solve_text("solve --memory 1", &odd), 3, &["memory ran out"]);
    expect(
        solve_text("solve", &rule("", "jump", "n += 2; if n == 101 { win(); }")),
        1,
        &["every state"],
    );
    let shared = rule("", "jump", "if here.contents().any(|one| one.guest) { win(); }")
        .replace("[game]", "[game]\nplayers = 2");
    expect(solve_text("solve", &shared), 3, &["other players"]);
}

#[test]
fn one_turn_can_handle_a_list() {
    let world = format!(
        "{HALL}[thing.cup]\nname = 'cup'\nin = 'hall'\n[thing.jug]\nname = 'jug'\nin = 'hall'
        [timer.flood]\nstart = 1\ndo = 'if player.has(cup) && player.has(jug) {{ win(); }} else {{ lose(); }}'"
    );
    assert!(expect(solve_text("solve", &world), 0, &[])[0].contains(" and "));
}

#[test]
fn a_test_fails_only_on_dead_ends_that_are_not_marked() {
    let page = std::fs::read_to_string(root().join("docs/solver.md")).unwrap();
    let marked = page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let folder = tempfile::tempdir().unwrap();
    for (world, status) in [(marked.to_owned(), 0), (marked.replace("== none", "== pantry"), 1)] {
        std::fs::write(folder.path().join("world.toml"), world).unwrap();
        expect(ask(&["test", "--dead-ends"], folder.path(), ""), status, &["eat prize pie"]);
        expect(
            solve("solve --dead-ends", folder.path()),
            1,
            &[if status == 0 { "1 (intended)" } else { "1, in" }],
        );
    }
}

/// Each is a world in which a careless reduction would prove something false.
#[test]
fn corners_of_the_engine_are_not_cut() {
    let cases = std::fs::read_to_string(root().join("tests/cases/solver.txt")).unwrap();
    for case in cases.split("\n== ").skip(1) {
        let (heading, world) = case.split_once('\n').unwrap();
        let [question, status, _name] = heading.splitn(3, " | ").collect::<Vec<_>>()[..] else {
            panic!("{heading}")
        };
        let answer = solve_text(question, world);
        assert_eq!(answer.status.to_string(), status, "{heading}: {answer:?}");
    }
}
