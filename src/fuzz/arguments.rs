//! Mutates and shrinks the input of a problem with `call`, which has one JSON argument on each line.
//! Every new input is JSON again, and its values keep their types.

use super::edits::{DistanceFromCases, InputValueRanges};
use super::mutate::{MAX_ATTEMPTS, Mutator, max_candidates, simpler};
use super::parts::{InputNumber, InputPart, ParsedInput};
use super::smaller::removal_ranges;
use crate::compare::JsonValue;
use fastrand::Rng;
use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::ops::Range;

/// An argument, or an item of one.
#[derive(Clone, PartialEq)]
enum ArgumentValue {
    Boolean(bool),
    List(Vec<ArgumentValue>),
    /// A number or a string. What is never changed, such as an object, is `Fixed`.
    Part(InputPart),
}

/// The indexes that lead from the list of all arguments to a value.
type ValuePath = Vec<usize>;

impl ArgumentValue {
    fn of(json: &JsonValue) -> Self {
        if let Some(items) = json.list_items() {
            return Self::List(items.map(|item| Self::of(&item)).collect());
        }
        let text = json.as_str();
        if let Ok(boolean) = text.parse() {
            return Self::Boolean(boolean);
        }
        Self::Part(match serde_json::from_str::<String>(text) {
            Ok(string) => InputPart::Text(string.chars().collect()),
            Err(_) => InputNumber::parse(text)
                .map_or_else(|| InputPart::Fixed(text.into()), InputPart::Number),
        })
    }

    fn items(&self) -> &[ArgumentValue] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    fn length(&self) -> Option<usize> {
        match self {
            Self::List(items) => Some(items.len()),
            Self::Part(InputPart::Text(chars)) => Some(chars.len()),
            _ => None,
        }
    }

    fn number(&self) -> Option<f64> {
        match self {
            Self::Part(InputPart::Number(n)) => Some(n.units as f64 / n.one() as f64),
            _ => None,
        }
    }

    /// Returns this value and all values inside it, each before its own items.
    fn all(&self) -> Vec<(ValuePath, &ArgumentValue)> {
        let mut all = vec![(Vec::new(), self)];
        for at in 0.. {
            let Some((path, value)) = all.get(at).cloned() else {
                break;
            };
            let items = value.items().iter().enumerate();
            all.extend(items.map(|(index, item)| ([&path[..], &[index]].concat(), item)));
        }
        all
    }

    fn at(&mut self, path: &[usize]) -> &mut ArgumentValue {
        match (self, path) {
            (Self::List(items), [index, rest @ ..]) => items[*index].at(rest),
            (value, _) => value,
        }
    }

    fn numbers_mut(&mut self) -> Vec<&mut InputNumber> {
        match self {
            Self::List(items) => items.iter_mut().flat_map(Self::numbers_mut).collect(),
            Self::Part(InputPart::Number(number)) => vec![number],
            _ => Vec::new(),
        }
    }

    fn parts(&self) -> ParsedInput {
        let part = |(_, value): (_, &ArgumentValue)| match value {
            Self::Part(part) => Some(part.clone()),
            _ => None,
        };
        vec![self.all().into_iter().filter_map(part).collect()]
    }

    /// Removes items from a list or a string, or lowers a number as if it counted those items.
    fn remove(&mut self, range: Range<usize>) {
        match self {
            Self::List(items) => drop(items.drain(range)),
            Self::Part(InputPart::Text(chars)) => drop(chars.drain(range)),
            Self::Part(InputPart::Number(count)) => {
                count.units -= range.len() as i128 * count.one()
            }
            _ => {}
        }
    }
}

impl Display for ArgumentValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(boolean) => boolean.fmt(f),
            Self::List(items) => {
                let items = Vec::from_iter(items.iter().map(Self::to_string));
                write!(f, "[{}]", items.join(", "))
            }
            Self::Part(InputPart::Number(number)) => number.fmt(f),
            Self::Part(InputPart::Fixed(text)) => f.write_str(text),
            Self::Part(InputPart::Text(chars) | InputPart::Row(chars)) => {
                serde_json::Value::from(String::from_iter(chars)).fmt(f)
            }
        }
    }
}

/// Returns the list of all arguments, or `None` if a line is not JSON.
fn parse(input: &[u8]) -> Option<ArgumentValue> {
    let arguments = JsonValue::parse_lines(input).ok()?;
    Some(ArgumentValue::List(
        arguments.iter().map(ArgumentValue::of).collect(),
    ))
}

fn render(arguments: &ArgumentValue) -> String {
    let lines = arguments.items().iter();
    lines.map(|argument| format!("{argument}\n")).collect()
}

/// Something that is true of an input. If it is true of every case, the problem may require it.
/// Arguments are named by their indexes.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum InputProperty {
    NotEmpty(usize),
    Sorted(usize),
    ItemsHaveOneLength(usize),
    ItemsHaveLength { list: usize, length: usize },
    Square(usize),
    SameLength(usize, usize),
    Counts { number: usize, list: usize },
}

fn properties(arguments: &ArgumentValue) -> BTreeSet<InputProperty> {
    use InputProperty::*;
    let (all, mut found) = (arguments.items(), BTreeSet::new());
    for (list, argument) in all.iter().enumerate() {
        let Some(length) = argument.length() else {
            continue;
        };
        found.extend((length > 0).then_some(NotEmpty(list)));
        let items = argument.items().iter();
        found
            .extend((items.clone().map(ArgumentValue::number).is_sorted()).then_some(Sorted(list)));
        let lengths = BTreeSet::from_iter(items.filter_map(ArgumentValue::length));
        found.extend((lengths.len() <= 1).then_some(ItemsHaveOneLength(list)));
        if let (1, Some(&width)) = (lengths.len(), lengths.first()) {
            found.extend((width == length).then_some(Square(list)));
            let length = width;
            found.insert(ItemsHaveLength { list, length });
        }
        for (number, other) in all.iter().enumerate() {
            found.extend((other.length() == Some(length)).then_some(SameLength(list, number)));
            found
                .extend((other.number() == Some(length as f64)).then_some(Counts { number, list }));
        }
    }
    found
}

/// Returns copies of `arguments` in which the list at `path` lacks the items in `range`. In the
/// first copy, the values beside that list lose the same items if they have its length or count it.
fn without_items(
    arguments: &ArgumentValue,
    path: &[usize],
    range: Range<usize>,
) -> Vec<ArgumentValue> {
    let (mut together, mut alone) = (arguments.clone(), arguments.clone());
    let length = alone.at(path).items().len();
    alone.at(path).remove(range.clone());
    if let ArgumentValue::List(siblings) = together.at(&path[..path.len() - 1]) {
        let is_linked = |value: &&mut ArgumentValue| {
            value.length() == Some(length) || value.number() == Some(length as f64)
        };
        (siblings.iter_mut().filter(is_linked)).for_each(|value| value.remove(range.clone()));
    }
    let mut both = vec![together, alone];
    both.dedup();
    both
}

/// Returns inputs with shorter lists, and then those with one simpler number or string.
fn smaller_arguments(input: &[u8]) -> impl Iterator<Item = ArgumentValue> + Send + use<> {
    parse(input).into_iter().flat_map(|arguments| {
        let (mut lists, mut parts) = (Vec::new(), Vec::new());
        for (path, value) in arguments.all().into_iter().skip(1) {
            match value {
                ArgumentValue::List(items) => lists.push((path, items.len())),
                ArgumentValue::Part(part) => parts.push((path, part.clone())),
                ArgumentValue::Boolean(_) => {}
            }
        }
        let whole = arguments.clone();
        let shorter = (lists.into_iter())
            .flat_map(|(path, length)| removal_ranges(length).map(move |cut| (path.clone(), cut)))
            .flat_map(move |(path, cut)| without_items(&whole, &path, cut));
        let simplified = (parts.into_iter())
            .flat_map(|(path, part)| simpler(&part).into_iter().map(move |p| (path.clone(), p)))
            .map(move |(path, part)| {
                let mut changed = arguments.clone();
                *changed.at(&path) = ArgumentValue::Part(part);
                changed
            });
        shorter.chain(simplified)
    })
}

/// Returns smaller inputs for a validator to check.
pub fn candidates(input: &[u8]) -> impl Iterator<Item = Vec<u8>> + Send + use<> {
    smaller_arguments(input).map(|arguments| render(&arguments).into_bytes())
}

pub struct ArgumentMutator {
    /// Each input that is JSON, with its index among all inputs.
    originals: Vec<(usize, ArgumentValue)>,
    /// The values that each argument has in the cases.
    values: Vec<InputValueRanges>,
    required: BTreeSet<InputProperty>,
}

impl ArgumentMutator {
    /// Returns `None` if no input has an argument.
    pub fn new(inputs: &[String]) -> Option<Self> {
        let parsed = inputs.iter().map(|input| parse(input.as_bytes()));
        let originals = Vec::from_iter((0..).zip(parsed).filter_map(|(at, p)| Some((at, p?))));
        let inputs = || originals.iter().map(|(_, arguments)| arguments);
        let count = inputs().map(|arguments| arguments.items().len()).max()?;
        let values_of = |index: usize| {
            let given = inputs().filter_map(|arguments| arguments.items().get(index));
            InputValueRanges::new(&Vec::from_iter(given.map(ArgumentValue::parts)))
        };
        let in_both = |mut a: BTreeSet<_>, b: BTreeSet<_>| {
            a.retain(|property| b.contains(property));
            a
        };
        (count > 0).then_some(Self {
            values: (0..count).map(values_of).collect(),
            required: inputs().map(properties).reduce(in_both)?,
            originals,
        })
    }

    /// Makes one random edit in one argument. Returns `None` if there is no argument.
    fn edit(&self, rng: &mut Rng, arguments: &mut ArgumentValue) -> Option<()> {
        let index = rng.choice(0..arguments.items().len())?;
        let (argument, values) = (arguments.at(&[index]), &self.values[index]);
        // A list has many items, so it would rarely be chosen itself if all had the same chance.
        let (path, _) = rng.choice(argument.all())?;
        let depth = rng.usize(..=path.len());
        let value = argument.at(&path[..depth]);
        let edits_numbers = !value.numbers_mut().is_empty() && rng.u8(..3) > 0;
        match value {
            ArgumentValue::Boolean(boolean) => *boolean ^= true,
            ArgumentValue::Part(InputPart::Text(chars)) => values.edit_text(rng, chars),
            ArgumentValue::List(items) if !edits_numbers && !items.is_empty() => {
                let (from, to) = (rng.usize(..items.len()), rng.usize(..items.len()));
                match rng.u8(..5) {
                    0 => drop(items.remove(from)),
                    1 => items.truncate(from.max(1)),
                    2 => rng.shuffle(items),
                    _ => items.insert(to, items[from].clone()),
                }
            }
            _ if edits_numbers => values.edit_numbers(rng, &mut value.numbers_mut()),
            _ => {}
        }
        Some(())
    }

    fn distance_of(&self, arguments: &ArgumentValue) -> DistanceFromCases {
        let each = self.values.iter().zip(arguments.items());
        let distances = each.map(|(values, argument)| values.distance(&argument.parts()));
        distances.max().unwrap_or_default()
    }

    fn is_like_the_cases(&self, arguments: &ArgumentValue) -> bool {
        self.required.is_subset(&properties(arguments))
    }
}

impl Mutator for ArgumentMutator {
    fn mutate(&self, seed: u64) -> Option<(usize, String)> {
        let mut rng = Rng::with_seed(seed);
        (0..MAX_ATTEMPTS).find_map(|_| {
            let (original, mut arguments) = rng.choice(&self.originals)?.clone();
            for _ in 0..rng.usize(1..=4) {
                self.edit(&mut rng, &mut arguments)?;
            }
            let is_new = self.originals.iter().all(|(_, old)| *old != arguments);
            (is_new && self.is_like_the_cases(&arguments)).then(|| (original, render(&arguments)))
        })
    }

    fn distance(&self, input: &str) -> DistanceFromCases {
        parse(input.as_bytes()).map_or(DistanceFromCases::Far, |all| self.distance_of(&all))
    }

    fn smaller(&self, input: &str) -> Box<dyn Iterator<Item = String> + Send + '_> {
        let distance = self.distance(input);
        let candidates = smaller_arguments(input.as_bytes()).take(max_candidates(input));
        let is_usable = move |arguments: &ArgumentValue| {
            self.is_like_the_cases(arguments) && self.distance_of(arguments) <= distance
        };
        Box::new(candidates.filter(is_usable).map(|all| render(&all)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde::de::DeserializeOwned;

    fn mutator(inputs: &[&str]) -> ArgumentMutator {
        ArgumentMutator::new(&Vec::from_iter(inputs.iter().map(|&input| input.into()))).unwrap()
    }

    fn typed<T: DeserializeOwned>(input: &str) -> T {
        let list = format!("[{}]", input.trim().replace('\n', ","));
        serde_json::from_str(&list).expect(input)
    }

    fn mutations<T: DeserializeOwned>(inputs: &[&str]) -> Vec<T> {
        let mutator = mutator(inputs);
        let all = BTreeSet::from_iter((0..400).filter_map(|seed| Some(mutator.mutate(seed)?.1)));
        assert!(all.len() > 50, "{all:?}");
        all.iter().map(|input| typed(input)).collect()
    }

    #[test]
    fn each_kind_of_value_changes_and_keeps_its_type() {
        let all: Vec<(String, Vec<i32>, bool)> = mutations(&[
            "\"a \\\"\\\\\\n한\"\n\n[3,1,2]\ntrue\n",
            "not JSON\n",
            "\"b\"\n[]\ntrue\n",
        ]);
        assert!(all.iter().any(|(text, ..)| text.matches('"').count() > 1));
        assert!(all.iter().any(|(_, list, _)| list.len() > 3));
        assert!(all.iter().any(|(_, list, _)| list.iter().any(|&n| n < 0)));
        assert!(all.iter().any(|&(.., flag)| !flag));
    }

    #[test]
    fn what_is_true_of_every_case_is_true_of_every_mutation() {
        type Arguments = (usize, Vec<i32>, Vec<char>, Vec<[i32; 2]>);
        let all: Vec<Arguments> = mutations(&[
            "3\n[1,5,8]\n[\"a\",\"b\",\"c\"]\n[[1,2]]\n",
            "2\n[0,4]\n[\"x\",\"y\"]\n[[5,3],[7,1],[0,0]]\n",
        ]);
        for (count, sorted, letters, pairs) in all {
            assert_eq!([sorted.len(), letters.len()], [count; 2]);
            assert!(sorted.is_sorted() && !pairs.is_empty());
        }
    }

    #[test]
    fn parallel_lists_shrink_with_their_count() {
        let mut best = "4\n[9,8,7,6]\n[\"ab\",\"cd\",\"wxyz\",\"e\"]\n".to_owned();
        let mutator = mutator(&[&best, "1\n[5]\n[\"f\"]\n"]);
        let fails = |input: &String| {
            let (count, numbers, words): (usize, Vec<i32>, Vec<String>) = typed(input);
            assert_eq!([numbers.len(), words.len()], [count; 2]);
            words.iter().any(|word| word.contains('y'))
        };
        while let Some(next) = mutator.smaller(&best).find(fails) {
            best = next;
        }
        assert_eq!(best, "1\n[1]\n[\"y\"]\n");
    }
}
