//! Reads minejudge's own format: a folder of cases, with or without `problem.toml`.

mod case_index;
mod cases;
mod data_folders;
mod folder;
mod groups;
mod layout;
mod manifest;
mod pairing;
mod program_tests;
mod reader;
mod rubric;
mod short_layout;
mod submission;
mod suite;
mod suite_secrecy;

pub use folder::{has_usual_cases, load_plain_folder, locate_new_case};
pub use layout::{AllowedCaseLayouts, CaseLayout, folder_of_lone_input, is_input};
pub use pairing::InputAnswerPairs;
pub use reader::load;
pub use short_layout::{is_case_word, is_number, split_words};
