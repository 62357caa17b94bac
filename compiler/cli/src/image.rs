//! What a board's flash holds, from an ELF image.

use std::error::Error;

use ihex::Record;
use object::Endianness;
use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};

/// From the lowest address that is loaded to the highest.
pub fn flash(elf: &[u8]) -> Result<Vec<u8>, Box<dyn Error>> {
    let file = ElfFile32::<Endianness>::parse(elf)?;
    let endian = file.endian();
    let segments = file.elf_program_headers().iter();
    let loaded = segments
        .filter(|segment| segment.p_type(endian) == PT_LOAD && segment.p_filesz(endian) > 0);
    let (mut flash, lowest) =
        (vec![], loaded.clone().map(|segment| segment.p_paddr(endian)).min().unwrap_or(0));
    for segment in loaded {
        let (start, bytes) = (
            (segment.p_paddr(endian) - lowest) as usize,
            segment.data(endian, elf).map_err(|()| "the image is cut short")?,
        );
        flash.resize(flash.len().max(start + bytes.len()), 0xFF);
        flash[start..][..bytes.len()].copy_from_slice(bytes);
    }
    Ok(flash)
}

/// As the micro:bit's drive takes it, for flash that starts at 0.
pub fn hex(flash: &[u8]) -> Result<String, ihex::WriterError> {
    let records = (0..).zip(flash.chunks(1 << 16)).flat_map(|(upper, bank)| {
        let rows = bank
            .chunks(16)
            .enumerate()
            .map(|(row, bytes)| Record::Data { offset: 16 * row as u16, value: bytes.to_vec() });
        [Record::ExtendedLinearAddress(upper)].into_iter().chain(rows)
    });
    ihex::create_object_file_representation(&records.chain([Record::EndOfFile]).collect::<Vec<_>>())
}
