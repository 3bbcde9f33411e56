/* The search of bots/search/monte_carlo.py. It guesses hands as worlds.py and evidence.py do. */

#define FIRST_WORLDS 24

/* Returns how well `hand`, held now by the seat that is not to move, explains its plays. */
typedef float Likelihood(const Round *round, Cards hand);
static struct {
    int count;
    Cards hands[1820];
    float sums[1820], step;
} pool;

static int is_like(Move move, Move seen) {
    return rank_of(move.card) == rank_of(seen.card) && kind_of(move) == kind_of(seen) &&
           move.value == seen.value;
}

static float fitted_likelihood(const Round *round, Cards hand) {
    float likelihood = 1;
    for (int n = round->played - 1; n >= 0; n -= 2) {
        Move moves[MOST_MOVES], seen = round->moves[n];
        float scores[MOST_MOVES], matching = 0, total = 1e-30f;
        hand |= seen.card;
        int count = list_moves(round->states + n, n & 1, hand, moves);
        score_moves(round->states + n, n & 1, hand, moves, count, scores);
        for (int m = 0; m < count; m++) {
            float odds = expf(fminf(scores[m] / 0.18f, 80));
            total += odds;
            if (moves[m].card == seen.card && is_like(moves[m], seen))
                matching += odds;
        }
        likelihood *= 0.03f + matching / total;
    }
    return likelihood;
}

static Cards unseen_in(const Round *round) {
    return round->states[round->played].hidden ^ round->hands[round->played & 1];
}

/* Lists a hand for every way to add `missing` cards, of `rank` and above, to `hand`. */
static void fill_pool(const Round *round, Likelihood *likelihood, Cards hand, float ways,
                      int missing, int rank) {
    if (!missing) {
        if (round->states[round->played].proved[~round->played & 1] & ~whole_ranks(hand))
            return;
        pool.sums[pool.count] =
            (pool.count ? pool.sums[pool.count - 1] : 0) + ways * likelihood(round, hand);
        pool.hands[pool.count++] = hand;
        return;
    }
    for (; rank <= 13; rank++) {
        Cards left = unseen_in(round) & OF(rank) & ~hand;
        if (!left)
            continue;
        float more = ways * COUNT(left) / (1 + COUNT(hand & OF(rank)));
        fill_pool(round, likelihood, hand | 1ull << (63 - __builtin_clzll(left)), more, missing - 1,
                  rank);
    }
}

static void start_guessing(const Round *round, Likelihood *likelihood) {
    pool.count = 0;
    pool.step = uniform();
    fill_pool(round, likelihood, 0, 1, round->states[round->played].held[~round->played & 1], 1);
}

static Cards guess(const Round *round) {
    int low = 0, high = pool.count - 1;
    pool.step = fmodf(pool.step + 0.618034f, 1);
    for (float point = pool.step * pool.sums[high]; low < high;) {
        int middle = (low + high) / 2;
        if (pool.sums[middle] > point)
            high = middle;
        else
            low = middle + 1;
    }
    Cards hand = 0;
    for (Cards left = pool.hands[low]; left; left &= left - 1)
        hand |= random_card(unseen_in(round) & OF(rank_of(left)) & ~hand);
    return hand;
}

/* Returns the best of `moves`, and writes how far each is from it. `work` is in play-out moves. */
static int search(const Round *round, const Move *moves, int count, int work, float *gaps) {
    enum { MOST_WORLDS = 4096 };
    static float results[MOST_MOVES][MOST_WORLDS];
    const PublicState *state = round->states + round->played;
    int seat = round->played & 1, cost = 8 - round->played + 8 * (state->rounds == 1);
    int tried[MOST_MOVES] = {0}, dropped[MOST_MOVES] = {0}, racing = count, leader = 0, worlds = 0;
    float totals[MOST_MOVES] = {0};
    if (count > 1)
        start_guessing(round, fitted_likelihood);
    for (int batch = FIRST_WORLDS; racing > 1 && batch > 0;) {
        for (; batch--; worlds++) {
            Cards world[4];
            world[seat] = round->hands[seat];
            world[!seat] = guess(round);
            Cards stock = state->hidden ^ world[0] ^ world[1];
            world[3] = stock ^ (world[2] = state->rounds == 1 ? random_hand(stock) : 0);
            for (int n = 0; n < count; n++)
                if (!dropped[n])
                    totals[n] += results[n][tried[n]++] = play_out(*state, seat, moves[n], world);
            work -= 1 + racing * cost;
        }
        for (int n = 0; n < count; n++)
            if (!dropped[n] && totals[n] > totals[leader])
                leader = n;
        for (int n = 0; n < count; n++) {
            if (dropped[n] || n == leader)
                continue;
            float mean = (totals[n] - totals[leader]) / worlds, spread = 9;
            for (int w = 0; w < worlds; w++)
                spread += powf(results[n][w] - results[leader][w] - mean, 2);
            racing -= dropped[n] = mean + 2.5f * sqrtf(spread) / worlds <= 0.02f;
        }
        batch = MIN(worlds / 2 > FIRST_WORLDS ? worlds / 2 : FIRST_WORLDS, work / (racing * cost));
        batch = MIN(batch, MOST_WORLDS - worlds);
    }
    for (int n = 0; n < count; n++) {
        gaps[n] = 0;
        for (int w = 0; w < tried[n]; w++)
            gaps[n] += (results[n][w] - results[leader][w]) / tried[n];
    }
    return leader;
}
