/* Sets of cards as bit masks, as in bots/engine/masks.py, and the groups of them that add up to a
 * value, as in bots/engine/groups.py. `counts` has the number of cards of each rank in its nibble.
 */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t Cards;
#define SPADES 0x1111111111111ull
#define BIG_CASINO (1ull << 38)
#define OF(rank) (15ull << (4 * (rank) - 4))
#define UP_TO(rank) ((1ull << 4 * (rank)) - 1)
#define CROWDED 9 /* with more cards than this, the first grouping found will do */
#define COUNT __builtin_popcountll
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define SLOT(key, bits) ((key) * 0x9E3779B97F4A7C15ull >> (64 - (bits)))

static uint64_t seed;

/* Returns a random number between 0 and 1, from a linear congruential generator. */
static float uniform(void) {
    seed = seed * 6364136223846793005ull + 1442695040888963407ull;
    return ((seed >> 41) + 0.5f) / (1 << 23);
}

/* Returns one of these cards at random. */
static Cards random_card(Cards cards) {
    for (int skip = uniform() * COUNT(cards); skip; skip--)
        cards &= cards - 1;
    return cards & -cards;
}

static Cards random_hand(Cards cards) {
    Cards hand = 0;
    for (int n = 0; n < 4; n++)
        hand |= random_card(cards ^ hand);
    return hand;
}

/* The five lowest bits are the aces and Little Casino. `worth` is `Worth.capture_value`. */
static int points(Cards cards) { return COUNT(cards & 31) + (cards & BIG_CASINO ? 2 : 0); }
static float worth(Cards cards) {
    return points(cards) + 0.2f * COUNT(cards) + 0.12f * COUNT(cards & SPADES);
}
static int rank_of(Cards card) { return __builtin_ctzll(card) / 4 + 1; }

/* Returns all four cards of each rank that is among these. */
static Cards whole_ranks(Cards cards) {
    return ((cards | cards >> 1 | cards >> 2 | cards >> 3) & SPADES) * 15;
}

static Cards rank_counts(Cards cards) {
    cards -= cards >> 1 & 0x5555555555555;
    return (cards & 0x3333333333333) + (cards >> 2 & 0x3333333333333);
}

static int size_of(Cards counts) {
    return COUNT(counts & SPADES) + 2 * COUNT(counts & SPADES << 1) +
           4 * COUNT(counts & SPADES << 2);
}

/* As in groups.py, nibble 0 counts the aces, 1 the twos and 9 the tens. */
static int estimated_worth(Cards counts) {
    return 4 * size_of(counts) + 20 * (counts & 15) + 5 * (counts >> 4 & 15) +
           9 * (counts >> 36 & 15);
}

/* A search for the most valuable cards: one group, and more groups of `value` unless that is 0. */
typedef struct {
    int value, crowded, higher_wins_ties, found;
    Cards best;
} Grouping;

static Cards packing(Cards counts, int value);

static void consider(Grouping *grouping, Cards used) {
    int gain = estimated_worth(used) - estimated_worth(grouping->best);
    if (!grouping->found || gain > 0 ||
        (!gain && grouping->higher_wins_ties && used > grouping->best))
        grouping->best = used;
    grouping->found = 1;
}

/* Considers each way to add `need` to `group`, with ranks up to `highest`. */
static void complete(Grouping *grouping, Cards counts, Cards group, int need, int highest) {
    if (!need)
        consider(grouping, group + (grouping->value ? packing(counts, grouping->value) : 0));
    for (int rank = MIN(need, highest); rank && !(grouping->crowded && grouping->found); rank--) {
        Cards one = OF(rank) & SPADES;
        if (counts & OF(rank))
            complete(grouping, counts - one, group + one, need - rank, rank);
    }
}

/* Returns the most valuable cards that split into groups of `value`. */
static Cards packing(Cards counts, int value) {
    static struct {
        Cards key, used;
    } known[1 << 16];
    if (!counts)
        return 0;
    Cards key = counts << 4 | value, slot = SLOT(key, 16);
    if (known[slot].key == key)
        return known[slot].used;
    int rank = (67 - __builtin_clzll(counts)) / 4;
    Cards one = OF(rank) & SPADES;
    Grouping grouping = {.value = value, .crowded = size_of(counts) > CROWDED};
    complete(&grouping, counts - one, one, value - rank, rank);
    if (!grouping.found || !(grouping.crowded || rank == value))
        consider(&grouping, packing(counts & UP_TO(rank - 1), value));
    known[slot].key = key;
    return known[slot].used = grouping.best;
}

/* Returns the cards for a build of `value`, in which the played card's group still lacks `need`. */
static Cards building(Cards counts, int value, int need, int several) {
    Grouping grouping = {
        .value = several ? value : 0, .crowded = size_of(counts) > CROWDED, .higher_wins_ties = 1};
    complete(&grouping, counts, 0, need, need);
    return grouping.best;
}

/* Returns the best loose cards with these counts: Big Casino first, and then the spade. */
static Cards pick(Cards loose, Cards counts) {
    Cards picked = 0;
    while (counts) {
        Cards ranks = OF(rank_of(counts)), left = loose & ranks & ~picked;
        picked |= left & BIG_CASINO ? BIG_CASINO : left & -left;
        counts -= ranks & SPADES;
    }
    return picked;
}

typedef struct {
    Cards sums; /* a nibble for each sum of some of the cards, from 0 */
    Cards captures[14]; /* by rank, the most that a card takes */
} TableCaptures;

/* Returns what can be taken from these loose cards. Results are cached. */
static TableCaptures captures_of(Cards loose) {
    static struct {
        Cards key;
        TableCaptures reach;
    } known[1 << 10];
    Cards slot = SLOT(loose, 10);
    TableCaptures *reach = &known[slot].reach;
    if (known[slot].key != ~loose) {
        Cards counts = rank_counts(loose);
        known[slot].key = ~loose;
        reach->sums = 15;
        for (Cards left = loose & UP_TO(10); left; left &= left - 1)
            reach->sums |= reach->sums << 4 * rank_of(left);
        for (int rank = 1; rank <= 10; rank++)
            reach->captures[rank] =
                reach->sums >> 4 & OF(rank) ? pick(loose, packing(counts & UP_TO(rank), rank)) : 0;
        for (int rank = 11; rank <= 13; rank++)
            reach->captures[rank] = loose & OF(rank) & -(loose & OF(rank));
    }
    return *reach;
}
