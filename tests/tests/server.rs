//! The server and the client, over loopback.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Barrier, LazyLock};

use talekiln_tests::programs::{program, root, run};
use talekiln_tests::server::{Server, name, reply};

static TALEKILN: LazyLock<std::path::PathBuf> = LazyLock::new(|| program("talekiln"));

fn serve(game: &str, options: &[&str]) -> Result<Server, String> {
    Server::start(
        Command::new(&*TALEKILN).arg("serve").arg(root().join("games").join(game)).args(options),
    )
}

#[test]
fn the_protocol_byte_for_byte() {
    let baked = Server::start(&mut Command::new(program("salt-marsh-server")));
    for server in [serve("salt-marsh", &[]).unwrap(), baked.unwrap()] {
        for pieces in [
            &["Ada: health\n"][..],
            &["Ada: health\r"],
            &["Ada: he", "alth\r", "\n"],
            &["Ada: health\nAda: get rope\n"],
            &["Ada: health", ""],
        ] {
            let (mut stream, mut bytes) = (server.connect(), vec![]);
            stream.set_nodelay(true).unwrap();
            pieces.iter().for_each(|piece| stream.write_all(piece.as_bytes()).unwrap());
            if pieces.last() == Some(&"") {
                stream.shutdown(Shutdown::Write).unwrap();
            }
            stream.read_to_end(&mut bytes).unwrap();
            assert_eq!(bytes, b"Your health is 3.\n\x04\n", "{pieces:?}");
        }
        let mut silent = server.connect();
        silent.shutdown(Shutdown::Write).unwrap();
        assert_eq!(silent.read(&mut [0]).unwrap(), 0);
        assert!(server.ask("look").contains("a colon") && server.ask("").contains("a colon"));
        assert!(server.ask("Ada: get rope ".repeat(5000)).contains("250 bytes"));
        assert!(server.ask("Ada: inv").contains("nothing"));
    }
}

#[test]
fn a_players_text_cannot_end_a_reply_or_steer_a_terminal() {
    let server = serve("little-cave", &[]).unwrap();
    server.ask("Bo: wait");
    server.ask(b"Ada: say a\x04b\x1b[2Jc\xc2\x9bd\x9be\xe2\x80\xaef\x7f");
    assert!(server.ask(b"A\x04b: wait").starts_with("A name is"));
    assert!(server.ask(b"A\x1bd\x04[a: wait").starts_with("A name is"));
    assert!(server.ask("Bo: wait").starts_with("Ada says, \"a b [2Jc d\u{fffd}e f\"\n"));
    (0..30).for_each(|nth| _ = server.ask(format!("Ada: say {nth} {}", "é".repeat(100))));
    let heard = server.ask("Bo: wait");
    assert!(
        heard.starts_with("(More was said")
            && heard.contains(")\nAda says, \"26 é")
            && heard.contains("\"29 é"),
        "{heard}"
    );
}

#[test]
fn limits_have_clear_refusals() {
    let server =
        serve("salt-marsh", &["--players", "2", "--connections", "3", "--timeout", "1"]).unwrap();
    let [oldest, silent, mut slow] = [(); 3].map(|()| server.connect());
    slow.write_all(b"Ada: get ro").unwrap();
    assert!(server.ask("Ada: inv").contains("nothing"));
    assert!(reply(oldest).unwrap().contains("too many connections"));
    assert!(reply(slow).unwrap().contains("too long to arrive"));
    assert_eq!(std::io::read_to_string(silent).unwrap(), "");
    server.ask("Bo: look");
    assert_eq!(server.ask("Cy: look"), "The world is full: it has room for 2 players.");

    let server = serve("salt-marsh", &["--players", "2", "--away", "0"]).unwrap();
    for line in ["Ada: get rope", "Bo: get bucket"] {
        server.ask(line);
    }
    let seen = server.ask("Cy: look");
    assert!(seen.contains("- rope") && seen.contains("Also here: Bo\n"), "{seen}");
}

/// Where each artefact is seen, by looking in every room and every inventory.
fn census(server: &Server, players: usize) -> Vec<String> {
    let looks = ["look", "goto smokehouse", "goto quay", "goto saltings"]
        .map(|line| server.ask(format!("Census: {line}")));
    let hands = (0..players).map(|player| server.ask(format!("{}: inv", name(player))));
    let all: Vec<_> = [0, 1, 3].map(|nth| looks[nth].clone()).into_iter().chain(hands).collect();
    let mut things: Vec<_> = all
        .iter()
        .flat_map(|text| text.lines())
        .filter_map(|line| Some(line.strip_prefix("- ")?.split_once(':')?.0.to_owned()))
        .collect();
    things.sort();
    things
}

#[test]
fn two_hundred_clients_at_once_leave_every_entity_in_one_place() {
    const CLIENTS: usize = 200;
    const THINGS: [&str; 5] = ["rope", "bucket", "kipper", "samphire", "lantern"];
    const PLACES: [&str; 3] = ["smokehouse", "saltings", "quay"];
    let before = census(&serve("salt-marsh", &[]).unwrap(), 0);
    let (server, all_there, taken) =
        (serve("salt-marsh", &[]).unwrap(), Barrier::new(CLIENTS), AtomicUsize::new(0));
    let client = |number: usize| {
        let mut held = server.connect();
        all_there.wait();
        for step in 0..25 {
            // Those who hang up leave the rope alone, so that someone is sure to hear of taking it.
            let things = &THINGS[usize::from(number % 10 == 1)..];
            let thing = things[(number / 10 + step / 5) % things.len()];
            let (verb, noun) = [
                ("get", thing),
                ("goto", PLACES[(number + step) % 3]),
                ("shoo", "swan"),
                ("drop", thing),
                ("goto", "quay"),
            ][step % 5];
            let line = format!("{}: {verb} {noun}", name(number));
            match number % 10 {
                0 => _ = held.write_all(b"x"),
                1 => _ = server.connect().write_all(format!("{line}\n").as_bytes()),
                2 => _ = server.connect().write_all(&[step as u8 + 0xE0; 50_000]),
                _ => {
                    _ = taken
                        .fetch_add(server.ask(line).contains("pick up").into(), Ordering::Relaxed)
                }
            }
        }
        all_there.wait();
    };
    std::thread::scope(|scope| {
        (0..CLIENTS).for_each(|number| _ = scope.spawn(move || client(number)))
    });
    assert!(taken.into_inner() > 0 && before.len() == 11);
    assert_eq!(census(&server, CLIENTS), before);
}

#[test]
fn a_killed_server_comes_back_with_all_that_it_answered() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world");
    let options = ["--save", file.to_str().unwrap()];
    let server = serve("salt-marsh", &options).unwrap();
    assert!(serve("salt-marsh", &options).err().unwrap().contains("another server is using it"));
    for line in
        ["Ada: get rope", "Ada: goto saltings", "Ada: shoo swan", "Bo: get bucket", "Bo: bail punt"]
    {
        server.ask(line);
    }
    let (port, answered) = (server.port, AtomicUsize::new(0));
    let join = |number| {
        let mut stream = TcpStream::connect(("127.0.0.1", port)).ok()?;
        stream.write_all(format!("{} z: goto smokehouse\n", name(number)).as_bytes()).ok()?;
        reply(stream).map(|_| answered.store(number, Ordering::Relaxed))
    };
    std::thread::scope(|scope| {
        scope.spawn(|| (1..900).try_for_each(join));
        while answered.load(Ordering::Relaxed) < 20 {
            std::thread::yield_now();
        }
        drop(server);
    });
    let server = serve("salt-marsh", &options).unwrap();
    assert_eq!(server.ask("ada: health"), "Your health is 2.");
    assert!(server.ask("Ada: inv").contains("rope") && server.ask("Ada: look").contains("swan"));
    assert!(server.ask("Bo: look").ends_with("wreck"));
    assert!(server.ask("Bo: goto smokehouse").matches(" z").count() >= answered.into_inner());
    drop(server);

    assert!(serve("cloak", &options).err().unwrap().contains("another game"));
    let whole = std::fs::read(&file).unwrap();
    drop(serve("salt-marsh", &[&options[..], &["--players", "2"]].concat()).unwrap());
    assert_eq!(std::fs::read(file.with_extension("old1")).unwrap(), whole);
    std::fs::write(&file, &whole[1..]).unwrap();
    assert!(serve("salt-marsh", &options).err().unwrap().contains("damaged"));
    assert_eq!(std::fs::read(&file).unwrap(), whole[1..]);
}

#[test]
fn the_client_plays_on_our_server_and_on_others() {
    let connect = |port: u16, input| {
        let output = run(
            Command::new(&*TALEKILN).args(["connect", "Ada", "--port", &port.to_string()]),
            input,
        );
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    let server = serve("salt-marsh", &[]).unwrap();
    assert_eq!(
        connect(server.port, "get rope\r\nhealth"),
        (Some(0), "You pick up the rope.\nYour health is 3.\n".into())
    );

    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = other.local_addr().unwrap().port();
    std::thread::scope(|scope| {
        // One marks the end and stays open, one only closes, and one says nothing.
        scope.spawn(|| {
            ["a\r\n\x04\r\n", "b\x1b[2J\n", ""].map(|text| {
                let (mut stream, _) = other.accept().unwrap();
                let mut line = [0; 10];
                stream.read_exact(&mut line).unwrap();
                assert_eq!(&line, b"Ada: look\n");
                stream.write_all(text.as_bytes()).unwrap();
                text.contains('\x04').then_some(stream)
            })
        });
        assert_eq!(connect(port, "look\nlook\nlook\n"), (Some(1), "a\nb\u{FFFD}[2J\n".into()));
    });
}
