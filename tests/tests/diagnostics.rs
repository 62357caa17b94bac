//! Each faulty world in `tests/cases/faults.txt` has a snapshot of its report.

use talekiln_compiler::{load, load_text};

/// Goes after each world that has no `[game]` of its own.
const FRAME: &str = r#"
[game]
title = "Faults"
start = "hall"
[room.hall]
name = "Hall"
[thing.lamp]
name = "lamp"
in = "hall"
is = ["switchable"]
"#;

fn report(world: &str) -> String {
    let (Ok(talekiln_compiler::Compiled { warnings: report, .. }) | Err(report)) =
        load_text("world.toml", world);
    assert!(!report.is_empty(), "nothing is wrong with\n{world}");
    report.to_string()
}

#[test]
fn every_fault_is_reported() {
    for case in include_str!("../cases/faults.txt").split("\n== ").skip(1) {
        let (name, world) = case.split_once('\n').expect("a name, then a world");
        let frame = if world.contains("[game]") || name == "no_game" { "" } else { FRAME };
        insta::assert_snapshot!(name, report(&format!("{world}\n{frame}")), "");
    }
}

#[test]
fn every_limit_is_stated() {
    let rule = |body: String| format!("{FRAME}[[rule]]\nstart = true\ndo = '''{body}'''");
    let repeated = |count, line: &dyn Fn(usize) -> String| {
        FRAME.to_owned() + &(0..count).map(line).collect::<String>()
    };
    let worlds = [
        rule("!".repeat(20_000) + "true"),
        rule("(".repeat(20_000) + &")".repeat(20_000)),
        rule("let a = turns; a += 1;".repeat(20)),
        rule(format!("say(\"{}\");", "{first}".repeat(60))),
        repeated(14, &|n| {
            format!(
                "[define.d{n}]\nvalue = '{}'\n",
                if n == 13 { "1".to_owned() } else { format!("d{}", n + 1) }
            )
        }),
        repeated(65_000, &|n| format!("[thing.t{n}]\nname = 't'\n")),
        format!("{FRAME}x = {}", "[".repeat(20_000)),
        format!("{FRAME}text = '{{cycle}}{}{{end}}'", "a{or}".repeat(20_000)),
        format!("{FRAME}text = '{}{}'", "{if true}".repeat(64), "{end}".repeat(64)),
        format!("{FRAME}tags = [{}]", "1,".repeat(100_000)),
        repeated(300, &|n| format!("[kind.k{}]\nkind = 'k{n}'\n", n + 1)) + "[kind.k0]",
        repeated(1001, &|n| {
            format!("[thing.t{}]\nname = 't'\nis = ['container']\nin = 't{n}'\n", n + 1)
        }) + "[room.t0]\nname = 'T'",
        FRAME.replace("[game]", &format!("[game]\ninclude = [{}]", "'a',".repeat(5001))),
        format!("{FRAME}[scene.s]\ndelay = 3600001"),
        format!("{FRAME}[words]\nfillers = [\"\\u0000well\"]"),
        format!("{FRAME}[vars]\nday = 2020-01-01"),
    ];
    let headlines = worlds.map(|world| report(&world).lines().next().unwrap_or("").to_owned());
    insta::assert_snapshot!(headlines.join("\n"));
}

#[test]
fn a_fault_in_an_included_file_names_that_file() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &[u8]| std::fs::write(folder.path().join(name), text).unwrap();
    let with_includes = |names: &str| {
        write(
            "world.toml",
            FRAME.replace("[game]", &format!("[game]\ninclude = {names}")).as_bytes(),
        );
        load(folder.path())
            .err()
            .unwrap()
            .to_string()
            .replace(&format!("{}/", folder.path().display()), "")
    };
    write("attic.toml", b"\xEF\xBB\xBF[thing.lamp]\r\nname = 'lamp'\r\nin = 'atic'\r\n[game]\r\n");
    write("latin.toml", b"# fine\n# caf\xE9\n");
    insta::assert_snapshot!(
        [
            with_includes("['attic.toml', 'attic.toml']"),
            with_includes("['latin.toml', 'gone.toml']")
        ]
        .join("\n\n")
    );
}

#[test]
fn the_limits_of_a_whole_world_are_stated() {
    let repeated = |count, table: &dyn Fn(usize) -> String| {
        FRAME.to_owned() + &(0..count).map(table).collect::<String>()
    };
    let words = |n: usize, count: usize, joint: &str| {
        (0..count).map(|nth| format!("w{n}x{nth}")).collect::<Vec<_>>().join(joint)
    };
    let worlds = [
        repeated(10_000, &|n| format!("[verb.v{n}]\npatterns = ['v{n}']\n")),
        repeated(65_001, &|_| "[[rule]]\nstart = true\n".to_owned()),
        repeated(65_001, &|n| format!("[scene.s{n}]\n")),
        repeated(170, &|n| format!("[verb.v{n}]\npatterns = ['v{n} {}']\n", words(n, 100, "/"))),
        repeated(6600, &|n| format!("[thing.t{n}]\nname = '{}'\n", words(n, 10, " "))),
        repeated(17, &|n| {
            format!("[room.r{n}]\nname = 'R'\ntext = '{n}{}'\n", "x".repeat(1 << 20))
        }),
        format!("{FRAME}[scene.s]\n[[choice]]\nscene = 's'\ninput = '{}'", "x".repeat(251)),
        format!("{FRAME}text = '{}'", "{first}".repeat(60)),
    ];
    let last_headline = |world: String| {
        report(&world).lines().rfind(|line| line.starts_with("error")).unwrap_or("").to_owned()
    };
    insta::assert_snapshot!(worlds.map(last_headline).join("\n"));
}

#[test]
fn faults_that_take_several_files() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::write(path("verbs.toml"), "[verb.ring]\npatterns = ['ring']").unwrap();
    std::fs::write(path("pad.gfl"), "@*A:\n@+End:\n>A (x) End:").unwrap();
    std::fs::File::create(path("huge.toml")).unwrap().set_len(33 << 20).unwrap();
    let reports = [
        ("['verbs.toml']", "[verb.ring]\npatterns = ['chime']"),
        ("['huge.toml']", ""),
        ("[]", "[scene.pad]\nmachine = 'pad.gfl'\ngoto = 'pad'\nendings.Ende = 'win();'"),
    ]
    .map(|(includes, tables)| {
        let world = FRAME.replace("[game]", &format!("[game]\ninclude = {includes}")) + tables;
        let report = load_text(path("world.toml"), &world).err().unwrap().to_string();
        report.replace(&format!("{}/", folder.path().display()), "")
    });
    insta::assert_snapshot!(reports.join("\n\n"));
}
