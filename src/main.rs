mod compare;
mod files;
mod model;
mod sandbox;

fn main() {}
