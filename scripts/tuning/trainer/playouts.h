/* The play-outs of bots/search/playout.py, with the scores of bots/engine/lister.py and the
 * evaluation of bots/search/evaluation.py.
 */

/* The fields of bots/engine/weights.py, in its order. */
typedef struct {
    float take[4], take_worth[4], take_build[5], take_rank[14], take_pair[2], take_leaves[6],
        take_waiting[2];
    float trail[4], trail_worth[4], trail_rank[14], trail_face[4], trail_risk[2], trail_opens[2],
        trail_waiting[8];
    float build[4], build_worth[4], build_card[4], build_on[5], build_kind[8], build_rank[15],
        build_spends[4];
} Stage;
static struct {
    Stage stages[16];
    float sharpness[2], dealer, table[9];
} fitted;

static void score_moves(const PublicState *state, int seat, Cards hand, const Move *moves,
                        int count, float *scores) {
    const Stage *w = fitted.stages + 2 * COUNT(hand) - 2 + !seat + 8 * !state->rounds;
    Cards loose = state->loose, unseen = state->hidden & ~hand, sums = captures_of(loose).sums;
    Cards owned = owned_by(state, seat), contested = owned_by(state, !seat),
          takers = sums >> 4 | owned | contested;
    float share = 1.0f / (COUNT(unseen) + 1);
    int rich = points(loose) > 0;
    for (int n = 0; n < count; n++) {
        Move move = moves[n];
        int rank = rank_of(move.card), face = rank > 10;
        Cards alike = OF(rank), rest = hand ^ move.card,
              answers = move.value ? OF(move.value) : alike;
        int unknown = COUNT(unseen & answers), waiting = !!(rest & takers);
        int takes = !!((face ? loose : takers) & alike);
        float own = worth(move.card), used = worth((move.touched & loose) | move.card), score;
        if (move.value) {
            score =
                w->build[unknown] + w->build_worth[unknown] * used + w->build_card[unknown] * own;
            score += w->build_kind[move.multiple + (takers & answers ? 2 : 0) +
                                   (owned & ~answers ? 4 : 0)];
            score += w->build_rank[move.value] + w->build_spends[takes + 2 * waiting];
        } else if (move.touched) {
            score = w->take[unknown] + w->take_worth[unknown] * used + w->take_rank[rank];
            score += w->take_pair[!!(rest & alike)] +
                     w->take_leaves[MIN(COUNT(loose & ~move.touched), 5)];
            if (!face)
                score += w->take_waiting[waiting];
        } else {
            Cards reach = face ? alike : sums << (4 * rank - 4) & UP_TO(10);
            int back = !!(rest & reach);
            score = w->trail[back + 2 * takes] + w->trail_worth[back + 2 * takes] * own;
            if (face)
                score += w->trail_face[unknown];
            else {
                score += w->trail_rank[rank] + w->trail_waiting[back + 2 * waiting + 4 * rich];
                score += w->trail_risk[own > 1] * COUNT(unseen & reach) * share;
                score += w->trail_opens[rich] * COUNT(unseen & reach & ~alike) * share;
            }
        }
        for (const Build *build = state->builds; build < state->builds + state->built; build++)
            if (build->cards & move.touched)
                score += (move.value ? w->build_on
                                     : w->take_build)[contested & OF(build->value) ? 4 : unknown] *
                         worth(build->cards);
        scores[n] = score;
    }
}

static Move fitted_move(const PublicState *state, int seat, Cards hand) {
    Move moves[MOST_MOVES];
    float scores[MOST_MOVES];
    int count = list_moves(state, seat, hand, moves), best = 0;
    if (!count)
        return (Move){hand & -hand, 0, 0, 0};
    if (count > 1)
        score_moves(state, seat, hand, moves, count, scores);
    for (int n = 1; n < count; n++)
        if (scores[n] >= scores[best])
            best = n;
    return moves[best];
}

/* Returns seat 0's chance of the majority of `total`, less seat 1's. */
static float majority(const int8_t *counts, int total, float sharpness, float dealers) {
    int left = total - counts[0] - counts[1];
    if (!left || 2 * counts[0] > total || 2 * counts[1] > total)
        return sign(counts[0] - counts[1]);
    return tanhf(sharpness / sqrtf(left) * (counts[0] - counts[1] - dealers) / 2);
}

/* Returns seat 0's expected lead at the end of a round. */
static float outlook(const PublicState *state) {
    Cards loose = state->loose, unseen = state->hidden;
    TableCaptures table = captures_of(loose);
    float total = COUNT(unseen), worths[14] = {0}, none = 1, best = 0, mean = 0;
    for (int rank = 1; rank <= 13; rank++)
        if (table.captures[rank] && unseen & OF(rank))
            worths[rank] = worth(table.captures[rank]) + worth(OF(rank)) / 4;
    for (int others = total;;) { /* the takes, richest first */
        int rank = 0;
        for (int each = 1; each <= 13; each++)
            if (worths[each] > worths[rank])
                rank = each;
        if (!rank)
            break;
        float before = none;
        for (Cards left = unseen & OF(rank); left; left &= left - 1, others--)
            none *= fmaxf(others - 4, 0) / others;
        best += (before - none) * worths[rank];
        mean += COUNT(unseen & OF(rank)) * worths[rank];
        worths[rank] = 0;
    }
    float terms[] = {1,
                     1 / total,
                     points(unseen) / total,
                     worth(loose),
                     (float)COUNT(loose),
                     (float)COUNT(loose & UP_TO(5)),
                     1 - none,
                     best,
                     mean / total};
    float value = state->lead + 3 * majority(state->cards, 52, fitted.sharpness[0], fitted.dealer);
    value += majority(state->spades, 13, fitted.sharpness[1], fitted.dealer / 4);
    for (int n = 0; n < 9; n++)
        value += fitted.table[n] * terms[n];
    return value;
}

/* Returns the lead of `mover` after `move`. `world` has both hands, followed by both hands of the
 * last round if that is next.
 */
static float play_out(PublicState state, int mover, Move move, const Cards *world) {
    Cards hands[2] = {world[0], world[1]};
    for (int seat = mover;; move = fitted_move(&state, seat, hands[seat])) {
        play(&state, seat, move);
        hands[seat] ^= move.card;
        if (hands[seat = !seat])
            continue;
        if (state.rounds != 1)
            break;
        next_round(&state);
        hands[0] = world[2], hands[1] = world[3];
    }
    float lead = state.rounds ? outlook(&state) : final_lead(state);
    return mover ? -lead : lead;
}
