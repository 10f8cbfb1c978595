//! Someone who handed in, and the parts of the download that are theirs.

use super::download::Node;
use super::names::Naming;
use super::platform::PlatformId;
use std::path::PathBuf;

pub struct Who {
    pub name: String,
    pub platform_id: Option<PlatformId>,
}

pub struct Submitter {
    pub who: Who,
    pub parts: Vec<Part>,
}

/// A file or folder that is all one student's.
pub struct Part {
    pub node: Node,
    /// Where it lies among that student's files, without what a platform added to its name.
    pub place: PathBuf,
    pub naming: Naming,
    pub late: bool,
    pub attachment: Option<String>,
}

impl Part {
    pub fn whole(node: &Node) -> Self {
        Self {
            node: node.clone(),
            place: PathBuf::from(&node.name),
            naming: Naming::default(),
            late: false,
            attachment: None,
        }
    }
}
