//! Validates, generates and shrinks a whole input, which is a list of boards.

use std::sync::Arc;

use super::super::error::InputError;
use super::super::generator::{GeneratorArgs, parse_size};
use super::super::grid::{Grid, MINE};
use super::super::lines::LineReader;
use super::super::rng::Rng;
use super::super::shape::Shape;
use super::super::shrinking::{Subgrid, blocks, clearings, crops, fine_subgrids};

const MAX_SIDE: usize = 300;
const MAX_BOARDS: usize = 100;

pub const USAGE: &str =
    "the arguments are SEED SIZE [SHAPE[@SIZE]…], with one shape for each board";

#[derive(Clone)]
pub struct Boards(Arc<[Grid]>);

impl Boards {
    /// Parses an input, and rejects anything that the statement does not allow.
    pub fn parse(input: &[u8]) -> Result<Self, InputError> {
        let mut lines = LineReader::strict(input);
        let mut boards = Vec::new();
        for _ in 0..lines.count("a number of boards", MAX_BOARDS)? {
            let side = lines.count("a board size", MAX_SIDE)?;
            boards.push(Grid::read(&mut lines, side, MINE)?);
        }
        lines.finish()?;
        Ok(Self(boards.into()))
    }

    /// Lists the inputs in which one board is replaced by one of its `variants`.
    fn vary_each<I: Iterator<Item = Grid>>(
        self,
        variants: impl Fn(Grid) -> I,
    ) -> impl Iterator<Item = String> {
        (0..self.0.len()).flat_map(move |index| {
            let all = self.0.clone();
            variants(all[index].clone()).map(move |board| {
                text(all[..index].iter().chain([&board]).chain(&all[index + 1..]))
            })
        })
    }
}

fn text<'a>(boards: impl IntoIterator<Item = &'a Grid>) -> String {
    let board_text = |board: &Grid| format!("{}\n{}", board.side(), board.text(MINE));
    let boards: Vec<String> = boards.into_iter().map(board_text).collect();
    format!("{}\n{}", boards.len(), boards.concat())
}

pub fn generate(args: GeneratorArgs) -> Result<String, String> {
    let mut rng = args.rng;
    let size = args.size.min(MAX_SIDE);
    let plan = match args.shapes.len() {
        0 => random_plan(size, &mut rng),
        1..=MAX_BOARDS => {
            let plan = args.shapes.iter().map(|text| parse_board(text, size));
            plan.collect::<Result<_, _>>()?
        }
        _ => return Err(format!("an input holds at most {MAX_BOARDS} boards")),
    };
    let draw = |&(shape, side): &(Shape, usize)| shape.draw(side, &mut rng);
    Ok(text(&plan.iter().map(draw).collect::<Vec<_>>()))
}

/// Picks the shape and size of each board: one board has the full size, and the others have random
/// sizes up to that. Mixed sizes make a program fail if it does not reset its state between boards.
fn random_plan(size: usize, rng: &mut Rng) -> Vec<(Shape, usize)> {
    let max_count = if size <= 30 && rng.chance(25) { 20 } else { 4 };
    let count = rng.within(1..=max_count);
    let largest = rng.within(1..=count);
    let board = |number| {
        let min_side = if number == largest { size } else { 1 };
        (Shape::pick(rng), rng.within(min_side..=size))
    };
    (1..=count).map(board).collect()
}

fn parse_board(text: &str, size: usize) -> Result<(Shape, usize), String> {
    match text.split_once('@') {
        Some((shape, size)) => Ok((Shape::parse(shape)?, parse_size(size)?.min(MAX_SIDE))),
        None => Ok((Shape::parse(text)?, size)),
    }
}

pub fn shrink(boards: Boards) -> impl Iterator<Item = String> {
    fewer_boards(boards.clone())
        .chain(boards.clone().vary_each(|board| subgrid(crops, board)))
        .chain(
            boards
                .clone()
                .vary_each(|board| subgrid(fine_subgrids, board)),
        )
        .chain(boards.vary_each(clearings))
}

/// Lists inputs with fewer boards. First comes each board as an input of its own, smallest first.
/// Then come the inputs with a range of consecutive boards removed.
fn fewer_boards(Boards(all): Boards) -> impl Iterator<Item = String> {
    let mut alone = if all.len() > 1 { all.to_vec() } else { vec![] };
    alone.sort_by_key(Grid::side);
    let with_gap = blocks(all.len(), all.len() / 2)
        .map(move |gap| text(all[..gap.start].iter().chain(&all[gap.end..])));
    let alone = alone.into_iter().map(|board| text([&board]));
    alone.chain(with_gap)
}

fn subgrid<I: Iterator<Item = Subgrid>>(
    cuts: fn(usize) -> I,
    board: Grid,
) -> impl Iterator<Item = Grid> {
    cuts(board.side()).map(move |subgrid| subgrid.apply(&board))
}
