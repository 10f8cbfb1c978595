//! Tests unpacking valid, unusual and hostile archives into temporary directories.

use super::fixture::{ZipHeaderField, patch, rename, zip};
use super::*;
use encoding_rs::{EUC_KR, UTF_8};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use tempfile::TempDir;

const LIMITS: ArchiveLimits = ArchiveLimits {
    size: Bytes::kib(64),
    entries: 40,
};

/// Unpacks into `deep/out`, so that even a path that escaped would stay in the test's directory.
fn unpacked(bytes: &[u8], names: &'static Encoding) -> (TempDir, Result<PathBuf, ArchiveError>) {
    let home = TempDir::new().unwrap();
    let (file, into) = (home.path().join("a.zip"), home.path().join("deep/out"));
    fs::write(&file, bytes).unwrap();
    fs::create_dir(home.path().join("deep")).unwrap();
    let outcome = unpack(&file, &into, names, LIMITS).map(|()| into);
    (home, outcome)
}

#[test]
fn modes_backslashes_and_inner_links_survive() {
    let bytes = zip(&[
        ("/", ""),
        ("./run", "#!/bin/sh"),
        ("data\\sample\\", ""),
        ("data\\sample\\1.in", "7"),
        ("data/secret/1.in", "-> ../sample/1.in"),
        ("again", "-> data/secret"),
    ]);
    let (_home, out) = unpacked(&bytes, UTF_8);
    let out = out.unwrap();
    assert_eq!(fs::read(out.join("again/1.in")).unwrap(), b"7");
    let mode = |name| fs::metadata(out.join(name)).unwrap().permissions().mode();
    assert_eq!(
        (mode("run") & 0o100, mode("again/1.in") & 0o111),
        (0o100, 0)
    );
}

#[test]
fn only_unmarked_names_are_decoded() {
    let cp949 = EUC_KR.encode("하나").0;
    let bytes = rename(zip(&[("NAME", "1"), ("학생", "2")]), "NAME", &cp949);
    for (names, first) in [(EUC_KR, "하나".as_bytes()), (UTF_8, &cp949)] {
        let (_home, out) = unpacked(&bytes, names);
        let out = out.unwrap();
        assert_eq!(fs::read(out.join(OsStr::from_bytes(first))).unwrap(), b"1");
        assert_eq!(fs::read(out.join("학생")).unwrap(), b"2");
    }
}

#[test]
fn a_refusal_names_its_cause_and_leaves_nothing() {
    let with = |name: &str, content: &str| zip(&[("0.txt", "fine"), (name, content)]);
    let zeros = |count| with("z", &"0".repeat(count));
    let many: Vec<_> = (0..41).map(|n| (n.to_string(), "")).collect();
    let wide: Vec<_> = (0..20).map(|n| (format!("{n}/a/b"), "")).collect();
    for (bytes, cause) in [
        (b"plain text".to_vec(), "not a zip file"),
        (zeros(9)[..60].to_vec(), "damaged"),
        (with("../x", ""), "`../x` is a path that leaves"),
        (with("a\\..\\..\\x", ""), "leaves the archive"),
        (with("/dev/null/x", ""), "leaves the archive"),
        (with("C:\\dev\\null\\x", ""), "leaves the archive"),
        (
            with("l", "-> ../x"),
            "`l` is a symbolic link that leads outside",
        ),
        (with("l", "-> /dev/null"), "leads outside"),
        (
            zip(&[("a/up", "-> .."), ("l", "-> a/up/..")]),
            "leads outside",
        ),
        (zip(&[("a", "-> b"), ("b", "-> a")]), "circle"),
        (zip(&[("l", "-> ."), ("l/x", "")]), "twice"),
        (with("./0.txt", ""), "twice"),
        (rename(with("1.txt", ""), "1.txt", b"0.txt"), "twice"),
        (with(&"d/".repeat(33), ""), "32 folders deep"),
        (zeros(70_000), "limit of 64 KiB"),
        (zip(&many), "limit of 40 files"),
        (zip(&wide), "limit of 40 files"),
        (
            patch(zeros(70_000), ZipHeaderField::Size, &[9, 0, 0, 0]),
            "size",
        ),
        (
            patch(zeros(9), ZipHeaderField::Size, &[99, 0, 0, 0]),
            "`z` does not have the size",
        ),
        (
            patch(zeros(9), ZipHeaderField::Checksum, &[1; 4]),
            "checksum",
        ),
        (
            patch(zeros(9), ZipHeaderField::Flags, &[1]),
            "`z` is encrypted",
        ),
        (
            patch(zeros(9), ZipHeaderField::Method, &[14]),
            "`z` is compressed with LZMA",
        ),
    ] {
        let (home, outcome) = unpacked(&bytes, UTF_8);
        let message = outcome.expect_err(cause).to_string();
        assert!(message.contains(cause), "{message:?} lacks {cause:?}");
        let left = fs::read_dir(home.path().join("deep")).unwrap().count();
        assert_eq!(left, 0, "{cause}");
    }
}

#[test]
fn a_folder_with_files_in_it_is_left_alone() {
    let (home, out) = unpacked(&zip(&[("a", "1")]), UTF_8);
    let out = out.unwrap();
    fs::write(out.join("a"), "mine").unwrap();
    assert!(unpack(&home.path().join("a.zip"), &out, UTF_8, LIMITS).is_err());
    assert_eq!(fs::read(out.join("a")).unwrap(), b"mine");
}
