//! Saves in flash, with the power cut at every write.

use std::cell::RefCell;

use talekiln::board::FlashSaves;
use talekiln::board::embedded_storage::nor_flash::{
    ErrorType, NorFlash, NorFlashErrorKind, ReadNorFlash,
};
use talekiln::{SAVE_NAME, Saves};

const PAGE: usize = 256;
const PAGES: usize = 12;
const LARGEST: u32 = 400;

#[derive(Clone)]
struct Chip {
    bytes: Vec<u8>,
    erasures: [usize; PAGES],
    /// How many more words or pages it will change, and the bits that change in the one after.
    power: (usize, u8),
}

struct Flash<'a>(&'a RefCell<Chip>);

impl Chip {
    fn new(fill: u8) -> RefCell<Self> {
        RefCell::new(Self {
            bytes: vec![fill; PAGE * PAGES],
            erasures: [0; _],
            power: (usize::MAX, 0),
        })
    }

    fn change(&mut self, start: usize, new: &[u8]) -> Result<(), NorFlashErrorKind> {
        let left = self.power.0.checked_sub(1);
        let bits = if left.is_some() { 0xFF } else { std::mem::take(&mut self.power.1) };
        for (nth, (old, new)) in self.bytes[start..].iter_mut().zip(new).enumerate() {
            *old ^= (*old ^ new) & bits.rotate_left(nth as u32);
        }
        left.map(|left| self.power.0 = left).ok_or(NorFlashErrorKind::Other)
    }
}

impl ErrorType for Flash<'_> {
    type Error = NorFlashErrorKind;
}

impl ReadNorFlash for Flash<'_> {
    const READ_SIZE: usize = 1;

    fn read(&mut self, offset: u32, bytes: &mut [u8]) -> Result<(), Self::Error> {
        bytes.copy_from_slice(&self.0.borrow().bytes[offset as usize..][..bytes.len()]);
        Ok(())
    }

    fn capacity(&self) -> usize {
        PAGE * PAGES
    }
}

impl NorFlash for Flash<'_> {
    const WRITE_SIZE: usize = 4;
    const ERASE_SIZE: usize = PAGE;

    fn erase(&mut self, from: u32, to: u32) -> Result<(), Self::Error> {
        assert!([from, to].iter().all(|&end| (end as usize).is_multiple_of(PAGE)));
        (from as usize / PAGE..to as usize / PAGE).try_for_each(|page| {
            self.0.borrow_mut().erasures[page] += 1;
            self.0.borrow_mut().change(page * PAGE, &[0xFF; PAGE])
        })
    }

    fn write(&mut self, offset: u32, bytes: &[u8]) -> Result<(), Self::Error> {
        assert!(offset.is_multiple_of(4) && bytes.len().is_multiple_of(4));
        (offset as usize..).step_by(4).zip(bytes.chunks(4)).try_for_each(|(at, word)| {
            assert_eq!(self.0.borrow().bytes[at..][..4], [0xFF; 4], "a word is written once");
            self.0.borrow_mut().change(at, word)
        })
    }
}

fn save(chip: &RefCell<Chip>, largest: u32, name: &str, bytes: &[u8]) -> bool {
    let mut saves = FlashSaves::new(Flash(chip), largest);
    saves
        .begin(name.as_bytes())
        .and_then(|()| saves.append(bytes))
        .and_then(|()| saves.commit())
        .is_ok()
}

/// Every save, as a board that has just been switched on finds them.
fn contents(chip: &RefCell<Chip>) -> Vec<(String, Vec<u8>)> {
    let (mut saves, mut all, mut name) =
        (FlashSaves::new(Flash(chip), LARGEST), Vec::<(String, _)>::new(), [0; SAVE_NAME]);
    while let Some(length) =
        saves.name_after(all.last().map_or(&[], |last| last.0.as_bytes()), &mut name)
    {
        let mut bytes = vec![0; saves.open(&name[..length]).unwrap()];
        saves.read_at(0, &mut bytes).unwrap();
        all.push((String::from_utf8_lossy(&name[..length]).into(), bytes));
    }
    all
}

#[test]
fn a_cut_at_any_write_leaves_the_old_save_or_the_new() {
    let chip = Chip::new(0);
    for round in 0..16_u8 {
        let (name, bytes) = (
            ["b", "a", "b", "c", "b"][usize::from(round) % 5],
            vec![round; 25 * usize::from(round + 1)],
        );
        let (before, old) = (chip.borrow().clone(), contents(&chip));
        assert!(save(&chip, LARGEST, name, &bytes));
        let (new, writes) = (contents(&chip), before.power.0 - chip.borrow().power.0);
        assert!(new.contains(&(name.into(), bytes.clone())) && writes > 30);
        assert!(old.iter().all(|other| other.0 == name || new.contains(other)));
        for power in (0..writes).flat_map(|writes| [0, 0x01, 0x5A, 0xFE].map(|bits| (writes, bits)))
        {
            let cut = RefCell::new(Chip { power, ..before.clone() });
            assert!(!save(&cut, LARGEST, name, &bytes));
            assert!([&old, &new].contains(&&contents(&cut)), "round {round}, {power:?}");
            cut.borrow_mut().power.0 = usize::MAX;
            assert!(save(&cut, LARGEST, name, &bytes) && contents(&cut) == new);
        }
    }
}

#[test]
fn wear_is_spread_and_a_full_store_can_still_be_written_over() {
    let chip = Chip::new(0xFF);
    assert!((0..60).all(|_| save(&chip, LARGEST, "a", b"x")));
    assert_eq!(chip.borrow().erasures, [10; PAGES]);
    assert_eq!(
        ["b", "c", "d", "e", "f"].map(|name| save(&chip, LARGEST, name, b"y")),
        [true, true, true, true, false]
    );
    assert!(["e", "a", "a", "c"].iter().all(|name| save(&chip, LARGEST, name, b"z")));
    assert!(!save(&chip, LARGEST, "a", &[0; 500]) && contents(&chip)[0].1 == b"z");
}

#[test]
fn a_later_build_with_larger_saves_keeps_the_old_ones() {
    let chip = Chip::new(0xFF);
    assert!(save(&chip, 100, "old", b"kept"));
    assert!((0..9).all(|_| save(&chip, 600, "new", &[7; 600])));
    assert_eq!(contents(&chip)[1], ("old".into(), b"kept".into()));
}
