/* The rules of a two-seat deal, in which seat 0 plays first. The moves are those of
 * bots/engine/lister.py. PublicState is that of bots/network/public_state.py.
 */

enum { SEVERAL = 1, RAISE_OWN = 2, OWNER_TRAILS = 4 };
enum { TRAIL, TAKE, BUILDING };
#define MOST_MOVES 64

typedef struct {
    Cards cards;
    uint8_t value, owner, multiple;
} Build;
typedef struct {
    Cards loose, hidden, proved[2], passed[2], declined[2], trailed[2];
    Build builds[6]; /* each seat may make one with every card but its last */
    int8_t built, held[2], cards[2], spades[2], taker, rounds, rules, moved;
    int8_t lead; /* seat 0's, in the points of captured cards */
} PublicState;
/* Plays `card` on the piles in `touched`: a build if `value`, else a take, or a trail. */
typedef struct {
    Cards card, touched;
    int8_t value, multiple;
} Move;
/* A round so far: each move, and the state before it. The last state is the present one. */
typedef struct {
    PublicState states[9];
    Move moves[8];
    Cards hands[2];
    int played;
} Round;

static int kind_of(Move move) { return move.value ? BUILDING : move.touched ? TAKE : TRAIL; }
static int sign(int x) { return (x > 0) - (x < 0); }

static TableCaptures table_of(const PublicState *state) {
    TableCaptures reach = captures_of(state->loose);
    for (int n = 0; n < state->built; n++)
        reach.captures[state->builds[n].value] |= state->builds[n].cards;
    return reach;
}

/* Returns the ranks that `seat` must hold to take its own builds. */
static Cards owned_by(const PublicState *state, int seat) {
    Cards ranks = 0;
    for (int n = 0; n < state->built; n++)
        if (state->builds[n].owner == seat)
            ranks |= OF(state->builds[n].value);
    return ranks;
}

static int list_moves(const PublicState *state, int seat, Cards hand, Move *moves) {
    TableCaptures table = table_of(state);
    Cards owned = owned_by(state, seat), contested = owned_by(state, !seat),
          counts = rank_counts(state->loose);
    int n = 0, several = state->rules & SEVERAL;
    for (Cards left = hand; left; left &= left - 1) {
        Cards card = left & -left, rest = hand ^ card;
        int rank = rank_of(card);
        if (table.captures[rank])
            moves[n++] = (Move){card, table.captures[rank], 0, 0};
        if (owned & card && !(rest & OF(rank)))
            continue;
        if (!owned || state->rules & OWNER_TRAILS)
            moves[n++] = (Move){card, 0, 0, 0};
        Cards targets = whole_ranks(rest) & ~contested & UP_TO(10) & ~UP_TO(rank - 1) & SPADES;
        for (; targets; targets &= targets - 1) {
            int value = rank_of(targets);
            Cards joined = several ? table.captures[value] & ~state->loose : 0;
            for (int b = -1; b < state->built; b++) { /* the build raised, if any */
                const Build *raised = b < 0 ? NULL : state->builds + b;
                if (raised && (raised->multiple || raised->value + rank != value))
                    continue;
                if (raised && raised->owner == seat && !(state->rules & RAISE_OWN))
                    continue;
                int need = raised ? 0 : value - rank, total = 0;
                if (!(table.sums >> 4 * need & 1))
                    continue;
                Cards used =
                    pick(state->loose, building(counts & UP_TO(value), value, need, several));
                Cards touched = used | joined | (raised ? raised->cards : 0);
                for (; used; used &= used - 1)
                    total += rank_of(used);
                if (touched)
                    moves[n++] = (Move){card, touched, (int8_t)value, joined || total > need};
            }
        }
    }
    return n;
}

static void capture(PublicState *state, int seat, Cards won) {
    state->cards[seat] += COUNT(won);
    state->spades[seat] += COUNT(won & SPADES);
    state->lead += seat ? -points(won) : points(won);
    state->taker = seat;
}

static void play(PublicState *state, int seat, Move move) {
    state->held[seat]--;
    state->hidden ^= move.card;
    state->loose = move.touched ? state->loose & ~move.touched : state->loose | move.card;
    int kept = 0;
    for (int n = 0; n < state->built; n++)
        if (!(state->builds[n].cards & move.touched))
            state->builds[kept++] = state->builds[n];
    if (move.value)
        state->builds[kept++] = (Build){move.touched | move.card, (uint8_t)move.value,
                                        (uint8_t)seat, (uint8_t)move.multiple};
    else if (move.touched)
        capture(state, seat, move.touched | move.card);
    state->built = kept;
}

/* Returns the state after a move, with what the move showed of the hand. */
static PublicState after(const PublicState *state, int seat, Move move) {
    PublicState next = *state;
    TableCaptures table = table_of(state);
    int rank = rank_of(move.card), kind = kind_of(move);
    int gain = kind == TAKE ? points(move.touched | move.card) : 0;
    play(&next, seat, move);
    for (int each = 1; each <= 13; each++) {
        if (table.captures[each] && kind != TAKE)
            next.passed[seat] |= OF(each);
        if (points(table.captures[each]) > gain)
            next.declined[seat] |= OF(each);
    }
    next.passed[seat] &= ~OF(rank);
    next.declined[seat] &= ~OF(rank);
    next.proved[seat] = (state->proved[seat] & ~OF(rank)) | owned_by(&next, seat);
    next.trailed[seat] = kind == TRAIL ? move.card : 0;
    next.moved = 13 * (kind == TRAIL && table.captures[rank] ? 3 : kind) + rank - 1;
    return next;
}

static PublicState first_state(int rules) {
    PublicState state = {
        .loose = random_hand(UP_TO(13)), .taker = -1, .rounds = 6, .rules = (int8_t)rules};
    state.hidden = UP_TO(13) ^ state.loose;
    return state;
}

static void deal_hands(const PublicState *state, Cards *hands) {
    hands[0] = random_hand(state->hidden);
    hands[1] = random_hand(state->hidden ^ hands[0]);
}

static void next_round(PublicState *state) {
    state->rounds--;
    for (int seat = 0; seat < 2; seat++) {
        state->proved[seat] = state->passed[seat] = state->declined[seat] = state->trailed[seat] =
            0;
        state->held[seat] = 4;
    }
}

static void begin(Round *round, PublicState state) {
    next_round(&state);
    deal_hands(&state, round->hands);
    round->states[round->played = 0] = state;
}

static void record(Round *round, Move move) {
    int n = round->played++;
    round->moves[n] = move;
    round->hands[n & 1] ^= move.card;
    round->states[n + 1] = after(round->states + n, n & 1, move);
}

static int final_lead(PublicState end) {
    if (end.taker >= 0)
        capture(&end, end.taker, end.loose);
    return end.lead + 3 * sign(end.cards[0] - end.cards[1]) + sign(end.spades[0] - end.spades[1]);
}

/* Returns the lead that `seat`, who is to move in the last round, can force. This is alpha-beta. */
static int solve(const PublicState *state, int seat, Cards hand, int alpha, int beta) {
    if (!hand)
        return final_lead(*state);
    Move moves[MOST_MOVES];
    int count = list_moves(state, seat, hand, moves);
    for (int n = 0; n < count && alpha < beta; n++) {
        PublicState next = *state;
        play(&next, seat, moves[n]);
        int value = -solve(&next, !seat, state->hidden ^ hand, -beta, -alpha);
        if (value > alpha)
            alpha = value;
    }
    return alpha;
}
