//! Tells machine code by its first bytes.

const ELF: &[u8] = b"\x7fELF";
const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";

/// For any system that people hand in from.
pub fn is_machine_code(start: &[u8]) -> bool {
    [ELF, MACH_O].iter().any(|magic| start.starts_with(magic))
}

/// For the system that this is.
pub fn is_native_code(start: &[u8]) -> bool {
    start.starts_with(if cfg!(target_os = "macos") {
        MACH_O
    } else {
        ELF
    })
}
