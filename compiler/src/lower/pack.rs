//! Packs text: frequent pairs of symbols become symbols, and all get Huffman codes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use foldhash::HashMap;
use talekiln_engine::tables::{DEEPEST_PAIR, LEAF, Packing};

/// A byte or, from 256 on, a pair.
type Symbol = usize;

const BYTES: usize = 256;
/// What a pair costs in the table, and a little more for the codes that it lengthens.
const PAIR_BITS: f64 = 26.0;

pub struct Packer {
    pub packing: Packing,
    texts: HashMap<String, Vec<u8>>,
}

impl Packer {
    pub fn new(texts: &[&str]) -> Self {
        let mut runs: Vec<Vec<Symbol>> =
            texts.iter().map(|text| text.bytes().map(Symbol::from).collect()).collect();
        let pairs = merge_pairs(&mut runs);
        let lengths = code_lengths(&counts(&runs, BYTES + pairs.len()));

        // In order of their codes, and then those that occur only inside pairs.
        let mut order: Vec<Symbol> =
            runs.iter().flatten().chain(pairs.iter().flatten()).copied().collect();
        order.sort_by_key(|&symbol| (lengths[symbol].wrapping_sub(1), symbol));
        order.dedup();
        let index: HashMap<Symbol, usize> =
            order.iter().enumerate().map(|(index, &symbol)| (symbol, index)).collect();
        let symbols = order.iter().flat_map(|&symbol| {
            let [left, right] = symbol
                .checked_sub(BYTES)
                .map_or([symbol, LEAF.into()], |pair| pairs[pair].map(|half| index[&half]));
            [left as u8, (left >> 8 | right << 4) as u8, (right >> 4) as u8]
        });

        let (mut codes, mut per_length, mut next) = (HashMap::default(), vec![], 0_u64);
        for &symbol in order.iter().take_while(|&&symbol| lengths[symbol] > 0) {
            next <<= lengths[symbol] - per_length.len();
            per_length.resize(lengths[symbol], 0);
            per_length[lengths[symbol] - 1] += 1;
            codes.insert(symbol, next);
            next += 1;
        }
        let packed = runs.iter().map(|run| {
            let bits = run.iter().flat_map(|&symbol| {
                (0..lengths[symbol]).rev().map({
                    let code = codes[&symbol];
                    move |bit| (code >> bit & 1) as u8
                })
            });
            let byte = |bits: &[u8]| bits.iter().rev().fold(u8::MAX, |byte, bit| byte << 1 | bit);
            bits.collect::<Vec<_>>().chunks(8).map(byte).collect()
        });
        Self {
            texts: texts.iter().map(|&text| text.to_owned()).zip(packed).collect(),
            packing: Packing {
                counts: per_length.leak(),
                symbols: symbols.collect::<Vec<_>>().leak(),
            },
        }
    }

    /// Gives none for a text that it would not shorten.
    pub fn pack(&self, text: &str) -> Option<&[u8]> {
        self.texts.get(text).map(Vec::as_slice).filter(|packed| packed.len() < text.len())
    }

    /// How many bytes it saves, once its tables are paid for.
    pub fn gain(&self) -> usize {
        let saved = self.texts.iter().map(|(text, packed)| text.len().saturating_sub(packed.len()));
        saved
            .sum::<usize>()
            .saturating_sub(self.packing.symbols.len() + size_of_val(self.packing.counts))
    }
}

fn counts(runs: &[Vec<Symbol>], symbols: usize) -> Vec<usize> {
    let mut counts = vec![0; symbols];
    runs.iter().flatten().for_each(|&symbol| counts[symbol] += 1);
    counts
}

/// Each round merges the best pairs that share no symbol, so that a few dozen passes will do.
fn merge_pairs(runs: &mut [Vec<Symbol>]) -> Vec<[Symbol; 2]> {
    let (mut pairs, mut depths) = (vec![], vec![0; BYTES]);
    loop {
        let mut candidates = gains(runs, depths.len());
        candidates.retain(|(_, pair)| depths[pair[0]].max(depths[pair[1]]) < DEEPEST_PAIR);
        let Some(&(best, _)) = candidates.first() else { return pairs };
        let (mut merged, mut is_taken) = (HashMap::default(), vec![false; depths.len()]);
        for (_, [left, right]) in
            candidates.into_iter().take_while(|candidate| candidate.0 * 2.0 >= best)
        {
            if !is_taken[left] && !is_taken[right] && depths.len() < LEAF.into() {
                (is_taken[left], is_taken[right]) = (true, true);
                merged.insert([left, right], depths.len());
                depths.push(1 + depths[left].max(depths[right]));
                pairs.push([left, right]);
            }
        }
        if merged.is_empty() {
            return pairs;
        }
        for run in runs.iter_mut() {
            run.dedup_by(|&mut right, left| {
                is_taken.get(*left) == Some(&true)
                    && merged.get(&[*left, right]).map(|&pair| *left = pair).is_some()
            });
        }
    }
}

/// The pairs that would save bits, with how many, the best first.
fn gains(runs: &[Vec<Symbol>], symbols: usize) -> Vec<(f64, [Symbol; 2])> {
    let (singles, mut doubles) = (counts(runs, symbols), BTreeMap::<[Symbol; 2], usize>::new());
    runs.iter()
        .flat_map(|run| run.array_windows())
        .for_each(|&pair| *doubles.entry(pair).or_default() += 1);
    let total = singles.iter().sum();
    // The length of a text is `weight(total)` less the weights of its symbols' counts.
    let weight = |count: usize| count as f64 * (count.max(1) as f64).log2();
    let gains = doubles.into_iter().filter(|pair| pair.1 > 1).map(|([left, right], count)| {
        let count = if left == right { count.min(singles[left] / 2) } else { count };
        let thinned =
            |symbol: Symbol, by: usize| weight(singles[symbol]) - weight(singles[symbol] - by);
        let lost = if left == right {
            thinned(left, 2 * count)
        } else {
            thinned(left, count) + thinned(right, count)
        };
        (weight(total) - weight(total - count) + weight(count) - lost - PAIR_BITS, [left, right])
    });
    let mut gains: Vec<_> = gains.filter(|gain| gain.0 > 0.0).collect();
    gains.sort_by(|one, other| other.0.total_cmp(&one.0));
    gains
}

/// Huffman's lengths, with room left for a code of all ones that stands for nothing.
fn code_lengths(counts: &[usize]) -> Vec<usize> {
    let used = counts.iter().enumerate().filter(|symbol| *symbol.1 > 0);
    let mut heap: BinaryHeap<_> =
        used.map(|(symbol, &count)| Reverse((count, vec![symbol]))).collect();
    heap.push(Reverse((0, vec![])));
    let mut lengths = vec![0; counts.len()];
    while let (Some(Reverse(one)), Some(Reverse(other))) = (heap.pop(), heap.pop()) {
        let symbols = [one.1, other.1].concat();
        symbols.iter().for_each(|&symbol| lengths[symbol] += 1);
        heap.push(Reverse((one.0 + other.0, symbols)));
    }
    lengths
}
