//! Checks that a module imports only modules listed after it in `main.rs`, and that there is no
//! import cycle between files.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type Module = Vec<String>;

/// Expands a `use` tree into full paths: `a::{b, c::d}` gives `a::b` and `a::c::d`.
fn expand(tree: &str) -> Vec<Module> {
    let (mut paths, mut open, mut path) = (Vec::new(), vec![0], Module::new());
    let spaced = ["{", "}", ","]
        .iter()
        .fold(tree.replace("::", " "), |text, mark| {
            text.replace(mark, &format!(" {mark} "))
        });
    let mut words = spaced.split_whitespace().chain([","]);
    while let Some(word) = words.next() {
        match word {
            "{" => open.push(path.len()),
            "," | "}" => {
                if path.len() > open[open.len() - 1] {
                    paths.push(path.clone());
                }
                if word == "}" {
                    open.pop();
                }
                path.truncate(open[open.len() - 1]);
            }
            "as" => drop(words.next()),
            name => path.push(name.into()),
        }
    }
    paths
}

/// Each file under `src` without its tests, with the paths that it imports.
struct Crate(BTreeMap<Module, Vec<Module>>);

impl Crate {
    fn read(source: &Path) -> Self {
        let mut files = BTreeMap::new();
        for entry in walkdir::WalkDir::new(source)
            .into_iter()
            .map(Result::unwrap)
        {
            let Some(name) = entry.relative_path().to_str().unwrap().strip_suffix(".rs") else {
                continue;
            };
            let module: Module = name
                .trim_end_matches("/mod")
                .split('/')
                .map(Into::into)
                .collect();
            if name == "main"
                || module
                    .iter()
                    .any(|part| part == "tests" || part == "fixture")
            {
                continue;
            }
            let text = std::fs::read_to_string(entry.path())
                .unwrap()
                .replace("\npub use ", "\nuse ");
            let trees = text
                .split("\nuse ")
                .skip(1)
                .map(|rest| rest.split(';').next().unwrap());
            files.insert(module, trees.flat_map(expand).collect());
        }
        Self(files)
    }

    /// Returns the file that defines the item at `path`, following re-exports. `path` is resolved
    /// from the module `from`.
    fn defining_file(&self, from: &Module, path: &[String]) -> Option<Module> {
        let (first, rest) = path.split_first()?;
        let child = [&from[..], std::slice::from_ref(first)].concat();
        let next = match first.as_str() {
            "crate" => Module::new(),
            "super" => from[..from.len() - 1].to_vec(),
            "self" => from.clone(),
            _ if self.0.contains_key(&child) => child,
            _ => return None,
        };
        let imported = || {
            let mut imports = self.0.get(&next)?.iter();
            let import =
                imports.find(|import| import.last() == rest.first() && import.len() > 1)?;
            self.defining_file(&next, import)
        };
        let own = Some(next.clone()).filter(|module| self.0.contains_key(module));
        self.defining_file(&next, rest).or_else(imported).or(own)
    }

    fn imports(&self, file: &Module) -> BTreeSet<Module> {
        let found = self.0[file]
            .iter()
            .filter_map(|path| self.defining_file(file, path));
        found.filter(|other| other != file).collect()
    }
}

#[test]
fn imports_point_one_way() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let main = std::fs::read_to_string(source.join("main.rs")).unwrap();
    let layer = |module: &Module| main.find(&format!("mod {};", module[0])).unwrap();
    let all = Crate::read(&source);
    let mut left: BTreeMap<&Module, _> =
        all.0.keys().map(|file| (file, all.imports(file))).collect();
    assert!(
        left.values().map(BTreeSet::len).sum::<usize>() > left.len(),
        "few imports were read"
    );
    for (file, imports) in &left {
        let upward = imports.iter().find(|other| layer(other) < layer(file));
        assert_eq!(upward, None, "{file:?} imports upwards");
    }
    // Remove each file that imports no remaining file, or that no remaining file imports. Such a
    // file is not in a cycle.
    while let Some(&end) = left.keys().find(|&file| {
        left[file].iter().all(|other| !left.contains_key(other))
            || left.values().all(|imports| !imports.contains(*file))
    }) {
        left.remove(end);
    }
    // Each file that is left imports another that is left, so following the imports leads into a cycle.
    let next = |file: &&Module| left[*file].iter().find(|other| left.contains_key(other));
    let walk = std::iter::successors(left.keys().next().copied(), next);
    let cycle = BTreeSet::from_iter(
        walk.skip(left.len())
            .take(left.len())
            .map(|file| file.join("/")),
    );
    assert!(cycle.is_empty(), "these files import each other: {cycle:?}");
}
