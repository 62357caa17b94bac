//! The pieces of the engine that a world pays for only if its tables name them.

use crate::engine::{Act, Engine, Flow, Outcome, Span};
use crate::game::{Game, Status};
use crate::host::{Event, Host};
use crate::parser::{Command, Failure, Fault, Token, Words};
use crate::save::{Pass, Reader, Verdict, Writer};
use crate::tables::{ARGUMENTS, Cell, Code, Message, ObjectId, SLOTS, Scene, Traits};

bitflags::bitflags! {
    /// Which optional parts a world has.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Extras: u16 {
        const LISTS = 1;
        const QUESTIONS = 1 << 1;
        const TYPOS = 1 << 2;
        /// Keeps commands for "again" and "oops".
        const NOTES = 1 << 3;
        const TWINS = 1 << 4;
        const PILES = 1 << 5;
        /// Every-turn rules and timers.
        const TIME = 1 << 6;
        const APPEARANCES = 1 << 7;
        const SCENES = 1 << 8;
        const KEYWORDS = 1 << 9;
        /// Many players.
        const COMPANY = 1 << 10;
        /// Players can be told of one another.
        const MAIL = 1 << 11;
    }
}

/// The optional parts, as pointers. One that is none leaves its code unreferenced.
#[derive(Clone, Copy, Debug)]
pub struct Parts {
    pub extras: Extras,
    pub(crate) lists: Option<Lists>,
    pub(crate) questions: Option<Questions>,
    pub(crate) scenes: Option<Scenes>,
    pub(crate) keywords: Option<fn(&mut Engine) -> bool>,
    pub(crate) company: Option<&'static Company>,
    pub(crate) keep_for_oops: Option<fn(&mut Engine, &Failure, &Words)>,
    pub(crate) typos: Option<fn(&mut Engine, &Failure, &Words) -> bool>,
    pub(crate) twins: Option<fn(&mut Engine, &mut Command, &[Token])>,
    pub(crate) print_count: Option<fn(&mut Engine, i32)>,
    pub(crate) portions: Option<Portions>,
    pub(crate) merge: Option<fn(&mut Engine, ObjectId)>,
    pub(crate) pass_time: Option<fn(&mut Engine)>,
    pub(crate) appearances: Option<fn(&mut Engine, ObjectId)>,
}

type Portions = fn(&mut Engine, Act, [i32; SLOTS]) -> Outcome;
type CheckList = fn(&mut Engine, usize, &[Token], Span, Option<bool>) -> Result<bool, Fault>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lists {
    pub check: CheckList,
    pub carry_out: fn(&mut Engine, &Command, &[Token]),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Questions {
    pub ask: fn(&mut Engine, &Failure, &Words),
    pub answer: fn(&mut Engine) -> Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scenes {
    pub obey: fn(&mut Engine, &Scene),
    pub show: fn(&mut Engine),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Company {
    pub play: fn(&mut Game, &[u8], &mut dyn Host) -> Status,
    pub print_name: fn(&mut Engine, ObjectId),
    pub find_player: fn(&mut Engine, Span) -> Result<ObjectId, Option<Message>>,
    pub save: fn(&mut Writer),
    pub free_seats: fn(&mut Reader),
    pub restore: fn(&mut Reader, Pass) -> Result<(), Verdict>,
}

const COMPANY: Company = Company {
    play: |game, line, host| game.play_in_company(line, host),
    print_name: |engine, seat| engine.print_player_name(seat),
    find_player: |engine, typed| engine.find_player(typed),
    save: |writer| writer.players(),
    free_seats: |reader| reader.free_seats(),
    restore: |reader, pass| reader.player(pass),
};

impl Parts {
    pub const fn new(extras: Extras) -> Self {
        macro_rules! with {
            ($extra:ident, $part:expr) => {
                if extras.contains(Extras::$extra) { Some($part) } else { None }
            };
        }
        Self {
            extras,
            lists: with!(
                LISTS,
                Lists {
                    check: |engine, slot, tokens, phrase, counted| engine
                        .check_list(slot, tokens, phrase, counted),
                    carry_out: |engine, command, tokens| engine.carry_out_list(command, tokens),
                }
            ),
            questions: with!(
                QUESTIONS,
                Questions {
                    ask: |engine, failure, words| engine.ask(failure, words),
                    answer: |engine| engine.answer(),
                }
            ),
            scenes: with!(
                SCENES,
                Scenes {
                    obey: |engine, scene| engine.obey_in_scene(scene),
                    show: |engine| engine.show_scenes()
                }
            ),
            keywords: with!(KEYWORDS, |engine| engine.obey_keywords()),
            company: with!(COMPANY, &COMPANY),
            keep_for_oops: with!(NOTES, |engine, failure, words| engine
                .keep_for_oops(failure, words)),
            typos: with!(TYPOS, |engine, failure, words| engine.correct(failure, words)),
            twins: with!(TWINS, |engine, command, tokens| engine.choose_twins(command, tokens)),
            print_count: with!(TWINS, |engine, count| engine.print_in_words(count)),
            portions: with!(PILES, |engine, act, wanted| engine.perform_on_portions(act, wanted)),
            merge: with!(PILES, |engine, heap| engine.merge(heap)),
            pass_time: with!(TIME, |engine| engine.pass_time()),
            appearances: with!(APPEARANCES, |engine, room| engine.tell_appearances(room)),
        }
    }
}

/// A [`Service`], as a pointer.
#[derive(Clone, Copy, Debug)]
pub struct Routine(pub(crate) fn(&mut Engine, [i32; ARGUMENTS]) -> i32);

/// Turns what a service gives into a value of the rule language.
trait Value {
    fn value(self) -> i32;
}

macro_rules! values {
    ($($type:ty => $convert:expr,)*) => {$(
        impl Value for $type {
            fn value(self) -> i32 {
                $convert(self)
            }
        }
    )*};
}

values! {
    () => |()| 0,
    bool => i32::from,
    i32 => |number| number,
    u32 => |number: u32| number.min(i32::MAX as u32) as i32,
    ObjectId => ObjectId::value,
    Verdict => |verdict| verdict as i32,
}

macro_rules! services {
    ($engine:ident; $($(#[$doc:meta])* $name:ident($($argument:ident),*) => $body:expr,)*) => {
        /// Something that code asks of the engine too rarely to deserve an instruction.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Service {
            $($(#[$doc])* $name,)*
        }

        impl Service {
            #[allow(unused_variables)] // Arithmetic has no use for the engine.
            pub const fn routine(self) -> Routine {
                match self {
                    $(Self::$name => Routine(|$engine, [$($argument,)* ..]| Value::value($body)),)*
                }
            }
        }
    };
}

const fn id(value: i32) -> ObjectId {
    ObjectId::of(value)
}

services! { engine;
    /// Division by zero gives 0, and the one overflow gives the largest number.
    Divide(left, right) => if right == 0 { 0 } else { left.saturating_div(right) },
    Remainder(left, right) => left.checked_rem(right).unwrap_or(0),
    /// From the first number to the second, both included.
    Random(low, high) => {
        let spread = if high > low { high.abs_diff(low).saturating_add(1) } else { 1 };
        low.saturating_add_unsigned(engine.state.random(spread))
    },
    InWords(number) => engine.print_in_words(number),
    Mentions(typed, phrase) => engine.mentions(Span::of(typed), engine.world.literal(Code(phrase as u32))),
    Member(set, index) => engine.world.set(set as usize).get(index as usize).copied().unwrap_or_default(),

    Notice(object) => engine.notice(id(object)),
    Knows(actor, object) => engine.knows(id(actor), id(object)),
    IsListed(object) => engine.is_listed(id(object)),
    Brightness(viewer) => engine.brightness(id(viewer)) as i32,
    NextSeen(viewer, previous) => engine.next_seen(id(viewer), id(previous)),
    NextSeenInOrder(viewer, previous) => engine.next_seen_in_order(id(viewer), id(previous)),
    Weight(object) => engine.state.weight(id(object)),
    Load(holder) => engine.state.load(id(holder)),
    Capacity(holder) => engine.world.detail(id(holder)).capacity,
    Original(heap) => engine.world.original(id(heap)),
    NearestHeap(pile) => engine.nearest_heap(id(pile)),
    Count(holder, thing) => engine.state.count(id(holder), id(thing), true),
    HasSome(holder, thing) => engine.state.count(id(holder), id(thing), true) > 0,
    HoldsSome(holder, thing) => engine.state.count(id(holder), id(thing), false) > 0,
    Transfer(thing, wanted, from, to) => if engine.world.is(id(thing), Traits::PILE) {
        engine.transfer(id(thing), wanted, id(from), id(to))
    } else {
        (wanted > 0 && engine.state.has(id(from), id(thing)) && engine.move_to(id(thing), id(to))).into()
    },
    Replace(old, new) => engine.replace(id(old), id(new)),
    Route(traveller, goal) => i32::from(engine.route(id(traveller), id(goal)).0),

    NextPath(room, previous) => engine.next_path(id(room), id(previous)),

    IsGuest() => engine.is_guest(),
    PlayerName() => engine.print_player_name(engine.state.own_seat()),
    BeginMail() => engine.begin_mail(),
    SendMail(audience, reply) => engine.send_mail(id(audience), reply),
    Leave() => engine.flow = Flow::Left,

    PassTurn() => {
        engine.end_turn();
        engine.state.count_turn();
    },
    Goto(scene) => engine.goto(scene as u16),
    Order(actor, typed) => engine.order(id(actor), Span::of(typed)),
    Again() => engine.again(),
    Oops(word) => engine.oops(Span::of(word)),
    Undo() => engine.state.undo(),
    Restart() => {
        engine.state.mark();
        engine.open_story();
    },
    Save(typed) => engine.save_name(Span::of(typed)).map_or(Verdict::NameTooLong, |name| engine.save(&name)),
    Restore(typed) => engine.save_name(Span::of(typed)).map_or(Verdict::NameTooLong, |name| engine.restore(&name)),
    ListSaves() => engine.list_saves(),
    Transcribe(on) => engine.host.transcribe(on != 0),
    SetBrief(level) => engine.state.jot(Cell::Brief as usize, level as u16),
    Pause() => engine.signal(Event::Pause),
    Clear() => engine.signal(Event::Clear),
}
