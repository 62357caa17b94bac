//! Starting on x86-64 Linux with no C library: the little that one would have provided.

#![allow(unsafe_code)]

use core::arch::{asm, global_asm};
use core::ffi::{CStr, c_char};
use core::sync::atomic::{AtomicBool, Ordering};

use rustix::process::Signal;
use talekiln_engine::Tables;

use crate::launch::{Options, Process, launch};

// The kernel starts a process with its arguments on the stack. The compiler calls the four
// functions on memory, which cannot be written in Rust without its calling them again.
global_asm!(
    ".globl _start, memcpy, memmove, memset, memcmp, bcmp, strlen, talekiln_return",
    "_start: mov rdi, rsp; call talekiln_main",
    "mov edi, eax; mov eax, 231; syscall",
    "talekiln_return: mov eax, 15; syscall",
    "memmove: mov rax, rdi; sub rax, rsi; cmp rax, rdx; jae memcpy",
    "2: mov al, [rsi + rdx - 1]; mov [rdi + rdx - 1], al; dec rdx; jnz 2b; mov rax, rdi; ret",
    "memcpy: mov rax, rdi; mov rcx, rdx; rep movsb; ret",
    "memset: mov r8, rdi; mov eax, esi; mov rcx, rdx; rep stosb; mov rax, r8; ret",
    "memcmp: bcmp: mov rcx, rdx; xor eax, eax; repe cmpsb; seta al; sbb eax, 0; neg eax; ret",
    "strlen: or rax, -1",
    "2: inc rax; cmp byte ptr [rdi + rax], 0; jne 2b; ret",
);

unsafe extern "C" {
    fn talekiln_return();
}

/// What the kernel leaves on the stack: a count, the arguments and the variables.
#[repr(transparent)]
pub struct Stack(*const *const c_char);

impl Stack {
    /// The texts from the `first` word on, up to the null that ends their list.
    fn texts(&self, first: usize) -> impl Iterator<Item = &'static [u8]> {
        // SAFETY: only `_start` makes a stack, and the System V ABI lays it out so.
        let pointers =
            (first..).map(|nth| unsafe { *self.0.add(nth) }).take_while(|text| !text.is_null());
        // SAFETY: each is a C string that lasts as long as the process.
        pointers.map(|text| unsafe { CStr::from_ptr(text) }.to_bytes())
    }
}

pub fn main(stack: Stack, world: impl Tables, memory: &mut [u16], seed: Option<u32>) -> u8 {
    const IGNORE: usize = 1;
    set_handler(Signal::PIPE, IGNORE, 0);
    let variables = stack.texts(1).count() + 2;
    let variable = |name: &str| {
        stack
            .texts(variables)
            .find_map(|pair| pair.strip_prefix(name.as_bytes())?.strip_prefix(b"="))
    };
    match (Options { seed, plain: false }).read(stack.texts(1).skip(1)) {
        Ok(options) => {
            launch(world, memory, options, &Process { variable: &variable, catch_signals }, &mut ())
        }
        Err(status) => status,
    }
}

fn catch_signals() -> &'static AtomicBool {
    const ONCE: usize = 0x8000_0000;
    static STOPPED: AtomicBool = AtomicBool::new(false);
    extern "C" fn stop(_: i32) {
        STOPPED.store(true, Ordering::Relaxed);
    }
    for signal in crate::system::STOP_SIGNALS {
        set_handler(signal, stop as *const () as usize, ONCE);
    }
    &STOPPED
}

fn set_handler(signal: Signal, handler: usize, flags: usize) {
    const HAS_RESTORER: usize = 0x0400_0000;
    let action = [handler, flags | HAS_RESTORER, talekiln_return as *const () as usize, 0];
    // SAFETY: this is `rt_sigaction`, with the kernel's layout, and the handler only sets a flag.
    unsafe {
        asm!("syscall", inout("rax") 13 => _, in("rdi") signal.as_raw(), in("rsi") &action, in("rdx") 0, in("r10") 8, out("rcx") _, out("r11") _);
    }
}

pub fn abort() -> ! {
    loop {
        let _ = rustix::process::kill_process(rustix::process::getpid(), Signal::KILL);
    }
}
