//! The author's tools, run as an author would.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;
use talekiln_tests::programs::{games, program, root, run};

static TALEKILN: LazyLock<PathBuf> = LazyLock::new(|| program("talekiln"));

struct Game(tempfile::TempDir);

impl Game {
    fn new() -> Self {
        let game = Self(tempfile::tempdir().unwrap());
        assert!(run(Command::new(&*TALEKILN).arg("new").arg(game.path("")), "").status.success());
        game
    }

    fn path(&self, file: &str) -> PathBuf {
        self.0.path().join("The Shéd").join(file)
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(&*TALEKILN);
        command
            .args(arguments.split(' '))
            .current_dir(self.path(""))
            .env("XDG_DATA_HOME", self.0.path());
        command
    }

    /// Gives its status and all that it said.
    fn run(&self, arguments: &str, input: &str) -> (i32, String) {
        let output = run(&mut self.command(arguments), input);
        (
            output.status.code().unwrap(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }

    fn edit(&self, old: &str, new: &str) {
        let text = fs::read_to_string(self.path("world.toml")).unwrap();
        assert!(text.contains(old));
        fs::write(self.path("next"), text.replace(old, new)).unwrap();
        fs::rename(self.path("next"), self.path("world.toml")).unwrap();
    }
}

#[test]
fn a_new_game_is_clean_passes_its_test_and_is_never_written_over() {
    let game = Game::new();
    assert_eq!(game.run("check --prose --strict", ""), (0, String::new()));
    assert_eq!(game.run("test", "").0, 0);
    let ifid =
        |game: &Game| game.run("play", "about").1.split_once("UUID://").unwrap().1.to_owned();
    assert!(ifid(&game).len() == 39 && ifid(&game) != ifid(&Game::new()));
    for arguments in ["new .", "map -o world.toml", "play --record transcripts/win.txt"] {
        assert_eq!(game.run(arguments, "").0, 1, "{arguments}");
    }
    assert_eq!(game.run("test", "").0, 0);
    assert!(
        game.run("completions zsh", "").1.contains("--keep-saves")
            && game.run("help map", "").1.contains("Examples:")
    );
}

#[test]
fn debug_verbs() {
    let game = Game::new();
    game.edit("once = true", "once = true\nat = 'garden'\nwhen = 'rains'");
    game.edit("[room.garden]", "[vars]\nrains = false\n[room.garden]");
    let lines = "/trace\nlook under the pot\n/set rains true\ntake it\nlook under pot\nn\nxyzzy\n/go shed\nlook under pot\n/trace\n\
        /get iron key\n/tree\n/scope\n/vars\nundo\n/tree player\n/go nowhere\n/get shed\n//\n";
    insta::assert_snapshot!(game.run("play", lines).1);
}

#[test]
fn watching_keeps_the_place_through_edits_good_and_bad() {
    let game = Game::new();
    let (ours, theirs) = std::os::unix::net::UnixStream::pair().unwrap();
    ours.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
    let mut child = game
        .command("play --watch")
        .stdin(Stdio::piped())
        .stdout(std::os::fd::OwnedFd::from(theirs))
        .spawn()
        .unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(ours).lines());
    let mut step = |line: &str, wanted: &str| {
        write!(input, "{line}").unwrap();
        assert!(output.any(|line| line.unwrap().contains(wanted)), "{wanted}");
    };
    step("take pot. take key. n\n", "creosote");
    game.edit("creosote", "paraffin");
    step("", "paraffin");
    step("undo\n", "nothing more to undo");
    game.edit("start = \"garden\"", "start = \"gardn\"\ninclude = ['more.toml']");
    step("", "cannot read more.toml");
    step("i\n", "a flower pot and an iron key");
    fs::write(game.path("more.toml"), "[thing.rake]\nname = 'rake'\nin = 'shed'").unwrap();
    step("", "did you mean `garden`?");
    game.edit("gardn", "garden");
    game.edit("\nid = ", "\n# ");
    step("take rake\n", "Taken.");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn transcripts_are_recorded_compared_and_accepted() {
    let game = Game::new();
    game.edit("It does not sit", "> {if turns > 1}Still. {end}It does not sit");
    assert_eq!(game.run("test --accept", "").0, 0);
    game.run("play --record transcripts/short.txt", "x pot\n/go shed\n/tree\n\nsave\nquit\n");
    let recorded = fs::read_to_string(game.path("transcripts/short.txt")).unwrap();
    fs::write(
        game.path("transcripts/short.txt"),
        format!("\u{feff}{}", recorded.replace('\n', " \r\n")),
    )
    .unwrap();
    assert_eq!(game.run("test --keep-saves 1.0", "").0, 0);
    game.edit("a key under it", "a key beneath it");
    game.edit("[thing.umbrella]", "[thing.parasol]");
    game.edit("take umbrella", "take parasol");
    fs::write(game.path("saves/cut.save"), "TKSV").unwrap();
    let (status, said) = game.run("test", "");
    assert_eq!(status, 1);
    insta::assert_snapshot!(said);
    fs::remove_file(game.path("saves/cut.save")).unwrap();
    fs::write(game.path("transcripts/after.txt"), "> quit\n> look").unwrap();
    assert!(game.run("test --keep-saves 1.0", "").1.contains("1.0-short.save is there already"));
    assert_eq!((game.run("test --accept", "").0, game.run("test", "").0), (0, 0));
}

#[test]
fn check_writes_json() {
    let game = Game::new();
    game.edit("key = \"key\"", "key = \"kéy\"");
    let (status, said) = game.run("check --json", "");
    let fault: serde_json::Value = serde_json::from_str(&said).unwrap();
    assert_eq!(status, 1);
    assert_eq!(
        ["level", "file", "line", "column", "end_column"]
            .map(|key| fault[key].to_string())
            .join(" "),
        r#""error" "world.toml" 26 7 12"#
    );
}

/// As much of JSON Schema as ours uses.
fn fits(value: &Value, schema: &Value, root: &Value) -> bool {
    let list = |key| {
        schema[key]
            .as_array()
            .map_or(std::slice::from_ref(&schema[key]), Vec::as_slice)
            .iter()
            .filter(|item| !item.is_null())
    };
    let kind = match value {
        Value::Bool(_) => "boolean",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        _ => "object",
    };
    let any =
        |key, test: &dyn Fn(&Value) -> bool| list(key).next().is_none() || list(key).any(test);
    let of_key =
        |key: &String| schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
    *schema != false
        && any("type", &|one| one == kind)
        && any("enum", &|one| one == value)
        && any("anyOf", &|one| fits(value, one, root))
        && list("allOf").all(|one| fits(value, one, root))
        && list("$ref")
            .all(|path| fits(value, root.pointer(&path.as_str().unwrap()[1..]).unwrap(), root))
        && value.as_array().into_iter().flatten().all(|item| fits(item, &schema["items"], root))
        && value.as_object().into_iter().flatten().all(|(key, item)| fits(item, of_key(key), root))
}

#[test]
fn the_schema_takes_real_worlds_and_refuses_slips() {
    let game = Game::new();
    let text = fs::read_to_string(game.path(".talekiln/world.schema.json")).unwrap();
    let schema = serde_json::from_str(&text).unwrap();
    let check = |text: &str| fits(&toml::from_str(text).unwrap(), &schema, &schema);
    let library =
        root().join("compiler/library").read_dir().unwrap().map(|file| file.unwrap().path());
    let worlds =
        games().into_iter().map(|game| game.0.join("world.toml")).filter(|file| file.exists());
    for file in library.chain(worlds).chain([game.path("world.toml")]) {
        assert!(check(&fs::read_to_string(&file).unwrap()), "{file:?}");
    }
    for slip in [
        "room.a.nmae = 'A'",
        "thing.a.is = ['fixd']",
        "room.a.exits.nroth = 'b'",
        "rule = [{ once = 1 }]",
        "rooms.a = {}",
    ] {
        assert!(!check(slip), "{slip}");
    }
    assert!(text.contains("What unlocks it."));
}

/// The middle of each box, under its first line.
fn boxes(world: &Path) -> Vec<(String, [i32; 2])> {
    let svg =
        String::from_utf8(run(Command::new(&*TALEKILN).arg("map").arg(world), "").stdout).unwrap();
    let svg = roxmltree::Document::parse(&svg).unwrap();
    let boxes = svg.descendants().filter(|node| node.has_tag_name("g")).map(|group| {
        let number =
            |key| group.first_child().unwrap().attribute(key).unwrap().parse::<f64>().unwrap();
        let name = group.children().find_map(|child| child.text()).unwrap().to_owned();
        (name, [number("x"), number("y") + number("height") / 2.0].map(|at| at as i32))
    });
    boxes.collect()
}

#[test]
fn a_map_follows_the_compass_and_no_two_boxes_meet() {
    let game = Game::new();
    // A spiral, which runs into itself unless the map is pulled apart.
    let ways = [("east", "west"), ("south", "north"), ("west", "east"), ("north", "south")];
    let room = |nth: usize| {
        format!("[room.r{nth}]\nname = '<&\"\\{nth}>'\n")
            + &format!("exits.{} = 'r{}'\n", ways[nth % 4].0, nth + 1).repeat((nth < 11).into())
    };
    fs::write(
        game.path("spiral.toml"),
        "[game]\ntitle = 'A ]]>'\nstart = 'r0'\n".to_owned()
            + &(0..12).map(room).collect::<String>(),
    )
    .unwrap();
    let spiral = boxes(&game.path("spiral.toml"));
    for (nth, [(name, from), (_, to)]) in spiral.array_windows().enumerate() {
        assert_eq!(*name, format!("<&\"\\{nth}>"));
        assert_eq!(
            [0, 1].map(|axis| (to[axis] - from[axis]).signum()),
            [[1, 0], [0, 1], [-1, 0], [0, -1]][nth % 4],
            "{spiral:?}"
        );
    }
    for all in games().iter().map(|game| boxes(&game.0)).chain([spiral]) {
        assert!(
            all.len() > 2
                && all.iter().all(|one| all.iter().filter(|other| other.1 == one.1).count() == 1)
        );
    }
    assert!(game.run("map spiral.toml --dot", "").1.contains(r#"label="<&amp;\"\\3>""#));
    insta::assert_snapshot!(game.run("map --dot", "").1);
}
