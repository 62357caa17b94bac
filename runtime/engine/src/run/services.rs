//! What each service does.

use super::frame::Value;
use crate::engine::{Engine, Flow, Span};
use crate::host::Event;
use crate::tables::{ARGUMENTS, Cell, Code, ObjectId, Service, Tables, Traits};

macro_rules! services {
    ($engine:ident; $($name:ident($($argument:ident),*) => $body:expr,)*) => {
        // This does not compile if one is left out.
        const _: fn(Service) = |($(Service::$name)|*)| ();

        #[inline(never)]
        pub(super) fn serve<W: Tables>($engine: &mut Engine<W>, service: u8, arguments: &[i32; ARGUMENTS]) -> i32 {
            #[allow(non_upper_case_globals)]
            mod bytes {
                $(pub const $name: u8 = super::Service::$name as u8;)*
            }
            match (service, *arguments) {
                $((bytes::$name, [$($argument,)* ..]) if const { W::MAY_USE.service(Service::$name) } => Value::value($body),)*
                _ => 0,
            }
        }
    };
}

const fn id(value: i32) -> ObjectId {
    ObjectId::of(value)
}

services! { engine;
    Divide(left, right) => if right == 0 { 0 } else { left.saturating_div(right) },
    Remainder(left, right) => left.checked_rem(right).unwrap_or(0),
    Random(low, high) => {
        let spread = if high > low { high.abs_diff(low).saturating_add(1) } else { 1 };
        low.saturating_add_unsigned(engine.state.random(spread))
    },
    InWords(number) => engine.print_in_words(number),
    Mentions(typed, phrase) => engine.mentions(Span::of(typed), engine.world.literal(Code::of(phrase))),
    Member(set, index) => engine.world.sets.get(set as usize).get(index as usize).copied().unwrap_or_default(),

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

    IsOccupied(holder) => engine.world.seats.all().any(|seat| engine.state.has(id(holder), seat)),
    IsGuest() => engine.state.is_guest(),
    PlayerName() => engine.print_player_name(engine.state.own_seat()),
    BeginMail() => engine.begin_mail(),
    SendMail(audience, reply) => engine.send_mail(id(audience), reply),
    Leave() => engine.flow = Flow::Left,

    Mark(mark) => engine.mark(mark as usize),
    PassTurn() => {
        engine.end_turn();
        if engine.scene().is_none() {
            engine.state.count_turn();
        }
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
    Save(typed) => engine.with_save_name(Span::of(typed), Engine::save) as i32,
    Restore(typed) => engine.with_save_name(Span::of(typed), Engine::restore) as i32,
    ListSaves() => engine.list_saves(),
    Transcribe(on) => engine.host.transcribe(on != 0),
    SetBrief(level) => engine.state.jot(Cell::Brief as usize, level as u16),
    Pause() => engine.signal(Event::Pause),
    Clear() => engine.signal(Event::Clear),
}
