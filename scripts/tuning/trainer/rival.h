/* The rival network learns how a searching opponent rates its moves, by watching one. */

#define LESSON_WORK 3000 /* of each search: about --think 0.03 */
#define LESSON_MOVES 20
#define IMITATION_RATE 3e-4f

/* A turn of the searcher, and how far it put each move behind its best. */
typedef struct {
    PublicState state;
    Cards hand;
    float gaps[LESSON_MOVES];
} Lesson;

/* Fills `lessons` from deals between the searcher and `network`. */
static void collect_lessons(const Network *network, Lesson *lessons, long count) {
    while (count)
        for (PublicState state = first_state(random_rules()); state.rounds > 1;) {
            Round round;
            int searcher = uniform() < 0.5f;
            for (begin(&round, state); round.played < 8; state = round.states[round.played]) {
                int seat = round.played & 1;
                const PublicState *now = round.states + round.played;
                if (seat != searcher) {
                    record(&round, move_of(network, &round, TEMPERATURE));
                    continue;
                }
                Move moves[MOST_MOVES];
                float gaps[MOST_MOVES];
                int listed = list_moves(now, seat, round.hands[seat], moves);
                int best = search(&round, moves, listed, LESSON_WORK, gaps);
                if (count && listed > 1 && listed <= LESSON_MOVES) {
                    lessons[--count] = (Lesson){*now, round.hands[seat], {0}};
                    memcpy(lessons[count].gaps, gaps, listed * sizeof *gaps);
                }
                record(&round, moves[best]);
            }
        }
}

static void softmax(const float *values, int count, float temperature, float *shares) {
    float top = -1000, total = 0;
    for (int n = 0; n < count; n++)
        top = fmaxf(top, values[n]);
    for (int n = 0; n < count; n++)
        total += shares[n] = expf((values[n] - top) / temperature);
    for (int n = 0; n < count; n++)
        shares[n] /= total;
}

/* Trains the rival to predict the chosen move, and also the gaps between the good moves. */
static void train_rival(Network *rival, const Lesson *lessons, long count, Span span) {
    for (long step = span.first; step < span.end; step++) {
        const Lesson *lesson = lessons + (long)((double)uniform() * count);
        int seat = lesson->state.held[0] != lesson->state.held[1];
        float own[MOST_MOVES], wanted[MOST_MOVES], good[MOST_MOVES], offset = 0;
        float rate = rate_at(step, span, IMITATION_RATE);
        Turn turn;
        rate_moves(&turn, rival, &lesson->state, seat, lesson->hand);
        softmax(turn.values, turn.count, 0.12f, own);
        softmax(lesson->gaps, turn.count, 0.06f, wanted);
        softmax(lesson->gaps, turn.count, 0.5f, good);
        for (int n = 0; n < turn.count; n++)
            offset += good[n] * (lesson->gaps[n] - turn.values[n]);
        for (int n = 0; n < turn.count; n++) {
            float error =
                wanted[n] - own[n] + 2 * good[n] * (lesson->gaps[n] - turn.values[n] - offset);
            if (fabsf(error) > 0.01f)
                gradient_step(rival, turn.states + n, seat, lesson->hand ^ turn.moves[n].card,
                              rate * error);
        }
    }
}
