//! Tests that one student's broken or malicious file affects only that student.

use super::*;
use crate::files::archive::fixture::{ZipHeaderField, patch, rename};
use rustix::fs::{CWD, FileType, Mode, mknodat};
use std::os::unix::fs::PermissionsExt;

const GOOD: [&str; 2] = ["cd/4396.c", "ef/4396.c"];

#[track_caller]
fn assert_only_ab_fails(fixture: &Fixture, download: &Path, cause: &str) {
    let class = fixture.read(download).unwrap();
    let work: Vec<&StudentWork> = class
        .students
        .iter()
        .map(|student| &student.work[0])
        .collect();
    let [
        StudentWork::Undecided { reason, .. },
        StudentWork::Program { .. },
        StudentWork::Program { .. },
    ] = work[..]
    else {
        panic!("{cause}: {class:?}")
    };
    assert!(reason.contains(cause), "{reason:?} lacks {cause:?}");
    assert!(
        !reason.contains(fixture.home.path().to_str().unwrap()),
        "{reason}"
    );
    assert!(
        class
            .notices
            .iter()
            .any(|notice| notice.reason.contains(cause))
    );
}

/// Returns a tiny zip file whose header declares a size of `mib` MiB.
fn declaring_size(mib: u32, files: &Files) -> Vec<u8> {
    patch(zip(files), ZipHeaderField::Size, &(mib << 20).to_le_bytes())
}

#[test]
fn bad_archives_and_links() {
    let program = files(&["4396.c"]);
    let zipped = |bytes| vec![("ab.zip".to_owned(), bytes)];
    let many = |count, name: fn(usize) -> String| {
        zipped(zip(&(0..count).map(|n| (name(n), "")).collect::<Vec<_>>()))
    };
    let halves = [
        ("1.zip", declaring_size(100, &program)),
        ("2.zip", declaring_size(100, &program)),
    ];
    let table = [
        (zipped(b"text".to_vec()), "not a zip file"),
        (zipped(declaring_size(129, &program)), "limit of 128 MiB"),
        (
            zipped(patch(zip(&program), ZipHeaderField::Flags, &[1])),
            "encrypted",
        ),
        (files(&["ab.zip/../4396.c"]), "leaves the archive"),
        (
            files(&["ab.zip/b.zip/c.zip/d.zip/4396.c"]),
            "nested more than 3",
        ),
        (
            many(1001, |n| format!("{n}.c")),
            "more than 1000 source files",
        ),
        (many(101, |n| format!("{n}.zip")), "more than 100 zip files"),
        (
            vec![("ab.c".into(), vec![b' '; (4 << 20) + 1])],
            "limit of 4 MiB",
        ),
        (files(&[&format!("ab/{}4396.c", "d/".repeat(40))]), " deep"),
        (files(&["ab/4396.c=-> ../cd/4396.c"]), "leads outside"),
        (files(&["ab.c=-> cd/4396.c"]), "leads outside"),
        (files(&["ab=-> cd"]), "leads outside"),
        (files(&["ab/4396=-> ../cd"]), "leads outside"),
        (
            files(&["ab/4396/a.c", "ab/4396/b.h=-> ../../cd/4396.c"]),
            "leads outside",
        ),
        (files(&["ab/4396.c=-> 4396.c"]), "circle"),
        (files(&["ab/again=-> ."]), "circle"),
        (files(&["ab/x/a=-> ../y", "ab/y/b=-> ../x"]), " deep"),
    ];
    for (bad, cause) in table {
        let fixture = Fixture::new(ONE);
        let all = [bad, files(&GOOD)].concat();
        for download in [fixture.folder(&all), fixture.write("in.zip", zip(&all))] {
            assert_only_ab_fails(&fixture, &download, cause);
        }
    }

    let shared = [zipped(zip(&halves)), files(&GOOD)].concat();
    Fixture::new(ONE).check(
        &shared,
        &[
            "ab: ?",
            "cd: 4396.c",
            "ef: 4396.c",
            "! ab.zip/1.zip: does not have the size",
            "! ab.zip/2.zip: limit of 128 MiB",
        ],
    );
}

#[test]
fn bad_entries_of_the_download_itself() {
    let with = |specs: &[&str]| [files(&GOOD), files(specs)].concat();
    for (bytes, cause) in [
        (zip(&with(&["ab/../cd/4396.py"])), "leaves the archive"),
        (
            declaring_size(129, &with(&["ab/4396.c"])),
            "limit of 128 MiB",
        ),
        (
            patch(zip(&with(&["ab.c"])), ZipHeaderField::Checksum, &[0; 4]),
            "checksum",
        ),
        (
            rename(zip(&with(&["ab/A.c=1", "ab/B.c=2"])), "ab/B.c", b"ab/A.c"),
            "twice",
        ),
    ] {
        let fixture = Fixture::new(ONE);
        assert_only_ab_fails(&fixture, &fixture.write("in.zip", bytes), cause);
    }
    let fixture = Fixture::new(ONE);
    let class = fixture
        .read(&fixture.write("in.zip", zip(&with(&["../x.c"]))))
        .unwrap();
    assert_lines(
        &class,
        &["cd: 4396.c", "ef: 4396.c", "! ..: leave the archive"],
    );
}

#[test]
fn pipes_and_unreadable_files() {
    for name in ["ab.c", "ab.zip"] {
        let fixture = Fixture::new(ONE);
        let download = fixture.folder(&files(&GOOD));
        mknodat(CWD, download.join(name), FileType::Fifo, Mode::RUSR, 0).unwrap();
        assert_only_ab_fails(&fixture, &download, "not a regular file");
    }
    let fixture = Fixture::new(ONE);
    let locked = fixture.write("in/ab.c", "");
    fs::set_permissions(&locked, fs::Permissions::from_mode(0o000)).unwrap();
    // The root user can read the file anyway, so the check is skipped for root.
    if fs::read(&locked).is_err() {
        assert_only_ab_fails(
            &fixture,
            &fixture.folder(&files(&GOOD)),
            "Permission denied",
        );
    }
}

#[test]
fn harmless_links_and_large_clutter_are_accepted() {
    let specs = [
        "ab/4396.c=-> x/a.txt",
        "ab/x/a.txt",
        "ab/venv/python=-> /dev/null",
        "cd/4396.c",
    ];
    check(
        ONE,
        &specs,
        &["ab: 4396.c", "cd: 4396.c", "! ab/x/a.txt: not a source"],
    );
    let bloated = vec![(
        "ab.zip".into(),
        declaring_size(500, &files(&["4396.c", ".vs/cache"])),
    )];
    Fixture::new(ONE).check(&bloated, &["ab: 4396.c"]);
}
