/* The networks of bots/network/network.py, and the facts of bots/network/features.py. */

#define UNITS 128
#define MOST_ROWS 160
#define CLIP(x, most) ((x) < -(most) ? 0 : MIN(x, most) + (most))

/* These are the first rows of the tables that features.py describes. */
enum {
    LOOSE = 0,
    HELD = LOOSE + 140,
    UNSEEN = HELD + 140,
    CAPTURE = UNSEEN + 140,
    RANK_CAPTURE = CAPTURE + 576,
    PASSED = RANK_CAPTURE + 208,
    SHOWN = PASSED + 40,
    BUILD = SHOWN + 39,
    BUILD_RISK = BUILD + 40,
    STAGE = BUILD_RISK + 192,
    CARDS = STAGE + 48,
    SPADE_COUNT = CARDS + 56,
    CARD_LEAD = SPADE_COUNT + 16,
    SPADE_LEAD = CARD_LEAD + 150,
    TAKER = SPADE_LEAD + 78,
    CROWD = TAKER + 24,
    OPTIONS = CROWD + 30,
    MOVED = OPTIONS + 8,
    BAIT = MOVED + 52,
    PLAN = BAIT + 48,
    PAIR = PLAN + 144,
    PLAN_RISK = PAIR + 400,
    FED = PLAN_RISK + 96,
    EXPOSED = FED + 260,
    FED_ACE = EXPOSED + 264,
    ROWS = FED_ACE + 160
};

typedef float Vector __attribute__((vector_size(64)));
typedef struct {
    Vector parts[UNITS / 16];
} Row;
typedef struct {
    Row rows[ROWS];
    float uses[ROWS], samples;
} Network;
/* What the features need of a state, for the seat that has just moved. */
typedef struct {
    const PublicState *state;
    int seat, odds[5];
    TableCaptures table;
} FeatureInputs;

static FeatureInputs inputs_of(const PublicState *state, int seat) {
    FeatureInputs inputs = {state, seat, {0}, table_of(state)};
    int unseen = COUNT(state->hidden) - state->held[seat], theirs = state->held[!seat];
    for (int count = 1; count <= 4; count++) {
        int x = 100 * count * (theirs ? theirs : 4) / unseen;
        inputs.odds[count] = 1 + (x >= 7) + (x >= 13) + (x >= 20) + (x >= 30) + (x >= 45);
    }
    return inputs;
}

static int kind(Cards cards, int rank) {
    return 10 * (cards & BIG_CASINO ? 13 : rank - 1) + COUNT(cards) + (cards & SPADES ? 5 : 0);
}

/* Each of these writes some rows' numbers, and returns where the next go. */

static inline int *rank_rows(const FeatureInputs *inputs, int rank, Cards hand, int *rows) {
    const PublicState *state = inputs->state;
    Cards of = OF(rank), captured = inputs->table.captures[rank],
          unseen = state->hidden & ~hand & of;
    int other = !inputs->seat, held = COUNT(hand & of), worth = MIN(points(captured), 3);
    int shown = state->proved[other] & of     ? 3
                : state->declined[other] & of ? 2
                                              : !!(state->passed[other] & of);
    int odds = shown == 3 ? 7 : inputs->odds[COUNT(unseen)];
    if (state->loose & of)
        *rows++ = LOOSE + kind(state->loose & of, rank);
    if (held)
        *rows++ = HELD + kind(hand & of, rank);
    if (unseen)
        *rows++ = UNSEEN + kind(unseen, rank);
    if (captured) {
        *rows++ =
            CAPTURE + ((MIN(COUNT(captured), 6) - 1 + 6 * worth) * 8 + odds) * 3 + MIN(held, 2);
        *rows++ = RANK_CAPTURE + (rank - 1) * 16 + 8 * !!worth + 4 * !!held + odds / 2;
    }
    if (shown && odds) {
        *rows++ = SHOWN + (rank - 1) * 3 + shown - 1;
        if (shown < 3)
            *rows++ = PASSED + (shown - 1) * 20 + (captured ? 1 + worth : 0) * 4 + odds / 2;
    }
    Cards bait = captured & state->trailed[other];
    if (bait && odds && shown < 3 && state->held[other])
        *rows++ = BAIT + ((shown * 2 + !!(bait & state->loose & of)) * 2 + !!worth) * 4 + odds / 2;
    for (const Build *build = state->builds; build < state->builds + state->built; build++) {
        if (build->value != rank)
            continue;
        int sort = 2 * (build->owner != other) + build->multiple;
        *rows++ = BUILD + (rank - 1) * 4 + sort;
        *rows++ = BUILD_RISK + ((2 * sort + !!held) * 8 + odds) * 3 + MIN(points(build->cards), 2);
    }
    return rows;
}

static int *number_rows(const FeatureInputs *inputs, Cards hand, int *rows) {
    const PublicState *state = inputs->state;
    const Cards *captures = inputs->table.captures;
    Cards numbers = state->hidden & UP_TO(10), sums = inputs->table.sums;
    Cards takers = sums >> 4 | owned_by(state, 0) | owned_by(state, 1);
    int count = COUNT(state->hidden);
    for (Cards lows = whole_ranks(hand) & SPADES & UP_TO(10); lows; lows &= lows - 1) {
        int low = rank_of(lows), takes = !!captures[low];
        Cards cards = hand & OF(low), reach = sums << (4 * low - 4), fed = 0;
        for (int rank = 1; rank <= low; rank++)
            if (sums >> 4 * (low - rank) & 1)
                fed |= numbers & OF(rank);
        int likely = COUNT(fed) + 2 * COUNT(fed & ~takers),
            exposed = COUNT(numbers & reach & ~cards);
        *rows++ = FED + ((low - 1) * 13 + MIN(8 * likely / count, 12)) * 2 + takes;
        *rows++ = EXPOSED +
                  ((cards & BIG_CASINO ? 10 : low - 1) * 12 + MIN(16 * exposed / count, 11)) * 2 +
                  takes;
        if (low > 1 && fed & OF(1))
            *rows++ =
                FED_ACE + ((low - 1) * 4 + COUNT(fed & OF(1)) - 1) * 4 + 2 * takes + !!captures[1];
        for (Cards highs = lows & (lows - 1); highs; highs &= highs - 1) {
            int high = rank_of(highs);
            Cards captured = captures[high - low], used = captured & state->loose,
                  shared = used & captures[high];
            *rows++ = PAIR + ((low - 1) * 10 + high - 1) * 4 +
                      (used ? 1 + !!shared + (shared == used) : 0);
            if (!captured)
                continue;
            int rivals = COUNT(numbers & (reach | takers) & ~OF(low) & ~OF(high));
            *rows++ = PLAN + ((high - 2) * 4 + COUNT(numbers & OF(high)) - 1) * 4 + 2 * (low == 1) +
                      !!points(captured);
            *rows++ = PLAN_RISK + MIN(16 * rivals / count, 11) * 8 + 4 * (low == 1) + 2 * takes +
                      !!captures[high];
        }
    }
    return rows;
}

static int *state_rows(const FeatureInputs *inputs, int *rows) {
    const PublicState *state = inputs->state;
    int seat = inputs->seat, other = !seat, own = state->held[seat];
    int rounds = state->rounds, soon = MIN(rounds, 2);
    *rows++ = STAGE + rounds * 8 + own * 2 + (state->held[other] > own);
    *rows++ = CARDS + MIN(state->cards[seat], 27);
    *rows++ = CARDS + 28 + MIN(state->cards[other], 27);
    *rows++ = SPADE_COUNT + MIN(state->spades[seat], 7);
    *rows++ = SPADE_COUNT + 8 + MIN(state->spades[other], 7);
    *rows++ = CARD_LEAD + rounds * 25 + CLIP(state->cards[seat] - state->cards[other], 12);
    *rows++ = SPADE_LEAD + rounds * 13 + CLIP(state->spades[seat] - state->spades[other], 6);
    *rows++ = TAKER + soon * 8 + own * 2 + (state->taker == seat);
    *rows++ = CROWD + soon * 10 + MIN(COUNT(state->loose), 9);
    *rows++ = OPTIONS + state->rules;
    if (own)
        *rows++ = MOVED + state->moved;
    return rows;
}

static int describe(const PublicState *state, int seat, Cards hand, int *rows) {
    FeatureInputs inputs = inputs_of(state, seat);
    int *end = number_rows(&inputs, hand, state_rows(&inputs, rows));
    for (int rank = 1; rank <= 13; rank++)
        end = rank_rows(&inputs, rank, hand, end);
    return end - rows;
}

static inline Row add_up(const Network *network, const int *rows, int count) {
    Row sums = {0};
    for (int n = 0; n < count; n++)
        for (int i = 0; i < UNITS / 16; i++)
            sums.parts[i] += network->rows[rows[n]].parts[i];
    return sums;
}

/* The first half of the units add to the value, and the second half take from it. */
static inline float output(const Row *sums) {
    float units[UNITS];
    memcpy(units, sums, sizeof units);
    for (int i = 0; i < UNITS; i++)
        units[i] = units[i] > 0 ? units[i] : 0;
    for (int i = 0; i < UNITS / 2; i++)
        units[i] -= units[UNITS / 2 + i];
    /* Adding by halves fixes the order of the additions, and still lets the compiler use vectors.
     */
    for (int half = UNITS / 4; half; half /= 2)
        for (int i = 0; i < half; i++)
            units[i] += units[half + i];
    return units[0];
}

/* Returns the lead that `seat` expects for the deal, after its move. */
static float evaluate(const Network *network, const PublicState *state, int seat, Cards hand) {
    int rows[MOST_ROWS], count = describe(state, seat, hand, rows);
    Row sums = add_up(network, rows, count);
    return output(&sums) + (seat ? -state->lead : state->lead);
}

/* Takes one gradient step, which raises the value of this state and hand if `step` is positive. */
static void gradient_step(Network *network, const PublicState *state, int seat, Cards hand,
                          float step) {
    int rows[MOST_ROWS], count = describe(state, seat, hand, rows);
    float units[UNITS];
    Row change = add_up(network, rows, count);
    memcpy(units, &change, sizeof units);
    for (int i = 0; i < UNITS; i++)
        units[i] = units[i] <= 0 ? 0 : i < UNITS / 2 ? step : -step;
    memcpy(&change, units, sizeof units);
    int counting = network->samples < 1e6f;
    network->samples += counting;
    for (int n = 0; n < count; n++) { /* rare rows take longer steps */
        float uses = network->uses[rows[n]] += counting;
        float scale = 0.3f * sqrtf(network->samples / (1 + uses));
        scale = MIN(scale, 4);
        for (int i = 0; i < UNITS / 16; i++)
            network->rows[rows[n]].parts[i] += scale * change.parts[i];
    }
}

/* The moves of a hand, each with the state after it and the network's value of that. */
typedef struct {
    int count;
    Move moves[MOST_MOVES];
    PublicState states[MOST_MOVES];
    float values[MOST_MOVES];
} Turn;

static void rate_moves(Turn *turn, const Network *network, const PublicState *state, int seat,
                       Cards hand) {
    turn->count = list_moves(state, seat, hand, turn->moves);
    for (int n = 0; n < turn->count; n++) {
        turn->states[n] = after(state, seat, turn->moves[n]);
        turn->values[n] = evaluate(network, turn->states + n, seat, hand ^ turn->moves[n].card);
    }
}

static float gumbel(void) { return -logf(-logf(uniform())); }

/* Returns the index of a move, drawn by a softmax of the values, or the best if `temperature` is 0.
 * The fraction `eager` of what a move captures is added to its value.
 */
static int choose(const Turn *turn, float temperature, float eager) {
    int best = 0;
    float top = -1000;
    for (int n = 0; n < turn->count; n++) {
        Move move = turn->moves[n];
        float score =
            turn->values[n] + (temperature && turn->count > 1 ? temperature * gumbel() : 0);
        if (eager && kind_of(move) == TAKE)
            score += eager * worth(move.touched | move.card);
        if (score > top)
            top = score, best = n;
    }
    return best;
}
