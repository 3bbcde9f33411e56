/* The value network learns by playing.
 *
 * At each turn a few moves are tried against the true cards: the other seat replies, and the
 * mover's best value after that is the move's target. All are tried on the same cards, so the
 * differences between their targets are far less noisy than the targets, and count for more.
 */

#define TRIED 4
#define TEMPERATURE 0.08f /* of the moves played */
#define RIVAL_TEMPERATURE 0.1f
#define RIVAL_SHARE 0.85f /* of rounds; in the rest it plays itself, half the time eagerly */
#define TRIAL_TEMPERATURE 0.5f /* the temperature of the moves tried */
#define EAGERNESS 0.5f /* as in bots/engine/weights.py */
#define SHARED 0.5f /* the weight of the error that the moves of a turn share */

typedef struct {
    const Network *network;
    float temperature, eager;
} Opponent;

/* The part of a stage that one process does. The rate of learning falls evenly over the `total`. */
typedef struct {
    long first, end, total;
} Span;

static float rate_at(long done, Span span, float first_rate) {
    return first_rate * (1 - (double)done / span.total);
}

/* Draws the options of a deal: half are `classic`, most others `standard`, and a few are mixed. */
static int random_rules(void) {
    float x = uniform();
    return x < 0.5f ? OWNER_TRAILS : x < 0.94f ? SEVERAL | RAISE_OWN : (int)(8 * uniform());
}

static Move move_of(const Network *network, const Round *round, float temperature) {
    Turn turn;
    int seat = round->played & 1;
    rate_moves(&turn, network, round->states + round->played, seat, round->hands[seat]);
    return turn.moves[choose(&turn, temperature, 0)];
}

/* Returns the worth of `state` to `seat` after a reply. At a round's end, `hands` are the next's.
 */
static float target(const Network *network, PublicState state, int seat, const Cards *hands,
                    Opponent other) {
    Turn turn;
    if (!state.held[!seat]) {
        next_round(&state);
        if (!state.rounds)
            return -solve(&state, 0, hands[0], -12, 12);
    }
    rate_moves(&turn, other.network, &state, !seat, hands[!seat]);
    state = turn.states[choose(&turn, other.temperature, other.eager)];
    if (!hands[seat])
        return -evaluate(network, &state, !seat, 0);
    rate_moves(&turn, network, &state, seat, hands[seat]);
    return turn.values[choose(&turn, 0, 0)];
}

/* Learns from one turn, and returns the move to play. */
static Move learn(Network *network, const Round *round, Opponent other, float rate) {
    Turn turn;
    int seat = round->played & 1, tried[TRIED];
    Cards hand = round->hands[seat], hands[2] = {round->hands[0], round->hands[1]};
    float priorities[MOST_MOVES], errors[TRIED], mean = 0;
    rate_moves(&turn, network, round->states + round->played, seat, hand);
    int played = choose(&turn, uniform() < 0.04f ? 1 : TEMPERATURE, 0); /* people blunder, too */
    int tries = MIN(turn.count, TRIED);
    for (int n = 0; n < turn.count; n++)
        priorities[n] = n == played ? 1000 : turn.values[n] + TRIAL_TEMPERATURE * gumbel();
    if (round->played == 7)
        deal_hands(turn.states, hands);
    for (int t = 0; t < tries; t++) {
        int best = 0;
        for (int n = 1; n < turn.count; n++)
            if (priorities[n] > priorities[best])
                best = n;
        priorities[tried[t] = best] = -1000;
        if (round->played < 7)
            hands[seat] = hand ^ turn.moves[best].card;
        errors[t] = target(network, turn.states[best], seat, hands, other) - turn.values[best];
        mean += errors[t] / tries;
    }
    for (int t = 0; t < tries; t++) {
        float error = errors[t] - (1 - SHARED) * mean;
        gradient_step(network, turn.states + tried[t], seat, hand ^ turn.moves[tried[t]].card,
                      rate * error);
    }
    return turn.moves[played];
}

/* Trains the network on a span of deals. Without a `rival` it plays only itself. */
static void train_by_playing(Network *network, const Network *rival, Span span, float rate) {
    for (long deal = span.first; deal < span.end; deal++)
        for (PublicState state = first_state(random_rules()); state.rounds > 1;) {
            Round round;
            Opponent other = {network, TEMPERATURE, uniform() < 0.5f ? EAGERNESS : 0};
            int rivals = rival && uniform() < RIVAL_SHARE ? uniform() < 0.5f : -1; /* its seat */
            if (rivals >= 0)
                other = (Opponent){rival, RIVAL_TEMPERATURE, 0};
            for (begin(&round, state); round.played < 8; state = round.states[round.played])
                if (round.played % 2 == rivals)
                    record(&round, move_of(rival, &round, RIVAL_TEMPERATURE));
                else
                    record(&round, learn(network, &round, other, rate_at(deal, span, rate)));
        }
}
