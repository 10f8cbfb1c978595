//! Recognises executables by their first bytes.

const ELF: &[u8] = b"\x7fELF";
const MACH_O: &[u8] = b"\xcf\xfa\xed\xfe";
const NATIVE: &[u8] = if cfg!(target_os = "macos") {
    MACH_O
} else {
    ELF
};

/// Returns whether a file that starts with these bytes is an executable for Linux or for macOS.
pub fn is_machine_code(start: &[u8]) -> bool {
    [ELF, MACH_O].iter().any(|magic| start.starts_with(magic))
}

/// Returns whether a file that starts with these bytes is an executable for this system.
pub fn is_native_code(start: &[u8]) -> bool {
    start.starts_with(NATIVE)
}
