//! Puts a program's own data files where it looks for them: in the work directory, and for Java also
//! on the class path.

use super::java;
use super::outline::{file_name, stem};
use super::staged_source::{BuildSourceFile, SourceRole};
use crate::files::normalized;
use crate::language::describe_file;
use crate::model::join_list;
use crate::program::plan::{BuildFileContents, BuildPlan};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// The folders whose contents Maven, Gradle and the IDEs copy to the class path.
const RESOURCE_FOLDERS: [&str; 2] = ["resources", "res"];
/// The folder into which the built-in Java command compiles.
const CLASS_PATH: &str = "classes";

/// Where a program's data files belong. Each map goes from the place that the program expects to
/// the file's name in the build directory.
#[derive(Default)]
pub struct DataFiles {
    in_work_folder: BTreeMap<String, String>,
    on_class_path: BTreeMap<String, String>,
}

/// Returns whether this is a usual name for the sample input that people read while they test on
/// their own machine. Many programs read such a file if it exists, and standard input otherwise.
fn is_sample_input(name: &str) -> bool {
    let (stem, name) = (stem(name).to_lowercase(), name.to_lowercase());
    let stem = stem.trim_matches(|c: char| !c.is_alphabetic());
    ["input", "sample", "입력", "예제"]
        .iter()
        .any(|word| stem.contains(word))
        || ["in", "inp", "stdin", "test", "tc"].contains(&stem)
        || name.ends_with(".in")
}

fn text_of(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

impl DataFiles {
    /// Finds the places for the files of `plan`, which must so far hold only the submission's data.
    pub fn of(texts: &[BuildSourceFile], plan: &BuildPlan) -> Self {
        let mut places = Self::default();
        let mut by_file_name: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
        for name in plan.files.keys().filter(|name| !is_sample_input(name)) {
            by_file_name.entry(file_name(name)).or_default().push(name);
        }
        // Of several files with one name, the outermost is taken, since programs are started from
        // the top of their project.
        for names in by_file_name.values_mut() {
            names.sort_by_key(|name| name.matches('/').count());
        }
        let texts = texts.iter().filter(|text| text.role != SourceRole::Unused);
        let mut class_path = BTreeSet::<(PathBuf, PathBuf)>::new();
        for text in texts.filter(|_| !plan.files.is_empty()) {
            // A name in a comment only makes one more file available, so the source is not parsed.
            for quoted in text.text.split(['"', '\'', '`']) {
                let same_named = by_file_name.get(file_name(quoted)).into_iter().flatten();
                let path = normalized(Path::new(quoted));
                for &name in same_named {
                    // The path may be complete, or the program may join it to a folder's name.
                    let is_complete = Path::new(name).ends_with(&path);
                    let paths = is_complete
                        .then(|| text_of(&path))
                        .into_iter()
                        .chain([name.clone()]);
                    for path in paths {
                        places.in_work_folder.entry(path).or_insert(name.clone());
                    }
                }
            }
            if describe_file(&text.name).starts_by_class && text.text.contains("Resource") {
                class_path.insert(source_root(text));
            }
        }
        for name in plan.files.keys().filter(|_| !class_path.is_empty()) {
            let path = Path::new(name);
            let is_resources =
                |folder: &&Path| RESOURCE_FOLDERS.iter().any(|it| folder.ends_with(it));
            let folders = path
                .ancestors()
                .skip(1)
                .filter(is_resources)
                .map(|folder| (folder, Path::new("")));
            for (folder, package) in folders.chain(class_path.iter().map(|(a, b)| (&**a, &**b))) {
                if let Ok(below) = path.strip_prefix(folder) {
                    let resource = text_of(&Path::new(CLASS_PATH).join(package).join(below));
                    places.on_class_path.entry(resource).or_insert(name.clone());
                }
            }
        }
        places
    }

    /// Adds the files to the plan. A file of the problem's with the same name is kept.
    pub fn place(self, plan: &mut BuildPlan) {
        plan.source_info.has_data_files =
            !self.on_class_path.is_empty() || !self.in_work_folder.is_empty();
        for (resource, name) in self.on_class_path {
            if let Some(BuildFileContents::Copy(blob)) = plan.files.get(&name)
                && !plan.is_name_taken(&resource)
            {
                plan.files
                    .insert(resource, BuildFileContents::Copy(blob.clone()));
            }
        }
        let is_provided =
            |name: &&String| plan.work_files.iter().any(|(_, staged)| staged == *name);
        let names = BTreeSet::from_iter(
            self.in_work_folder
                .values()
                .filter(|name| !is_provided(name)),
        );
        if !names.is_empty() {
            let note = format!(
                "it runs with the data files that were handed in with it: {}",
                join_list(names)
            );
            plan.source_info.notes.push(note);
        }
        plan.work_files.extend(self.in_work_folder);
    }
}

/// Returns the outermost folder of a Java source's tree, and the place of that folder on the class
/// path. For `src/app/A.java` in the package `app`, that is `src` and the top of the class path.
fn source_root(text: &BuildSourceFile) -> (PathBuf, PathBuf) {
    let mut folder = Path::new(&text.name)
        .with_file_name("")
        .components()
        .collect::<PathBuf>();
    let package = java::layout(&text.text).package.unwrap_or_default().0;
    let mut package = PathBuf::from(package.replace('.', "/"));
    while folder.file_name() == package.file_name() && folder.pop() {
        package.pop();
    }
    (folder, package)
}
