mod files;
mod model;

fn main() {}
