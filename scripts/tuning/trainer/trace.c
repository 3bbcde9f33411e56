/* Plays random deals and prints all that the trainer works out, for agreement.py to check.
 *
 *     trace SEED DEALS FITTED ROWS
 *
 * FITTED has the play-outs' scores and ROWS a network's weights, both as floats. Each line of
 * output is one deal, in JSON. The deals take the eight mixtures of options in turn.
 */
#include "cards.h"
#include "files.h"
#include "game.h"
#include "network.h"
#include "playouts.h"

static Network network;

static void print_move(const PublicState *state, int seat, Cards hand, Move move, float score) {
    printf("{\"card\":%" PRIu64 ",\"touched\":%" PRIu64
           ",\"value\":%d,\"multiple\":%d,\"score\":%f",
           move.card, move.touched, move.value, move.multiple, score);
    if (state->rounds) { /* the last round is solved, so no network sees it */
        PublicState next = after(state, seat, move);
        int rows[MOST_ROWS], count = describe(&next, seat, hand ^ move.card, rows);
        printf(",\"rating\":%f,\"rows\":[", evaluate(&network, &next, seat, hand ^ move.card));
        for (int n = 0; n < count; n++)
            printf(n ? ",%d" : "%d", rows[n]);
        printf("]");
    }
    printf("}");
}

/* Half the time it plays a move of the `favoured` kind, if there is one. */
static void trace_turn(Round *round, int favoured) {
    const PublicState *state = round->states + round->played;
    int seat = round->played & 1;
    Move moves[MOST_MOVES];
    float scores[MOST_MOVES];
    int count = list_moves(state, seat, round->hands[seat], moves), played = uniform() * count;
    if (uniform() < 0.5f)
        for (int tried = 0; tried < count && kind_of(moves[played]) != favoured; tried++)
            played = (played + 1) % count;
    score_moves(state, seat, round->hands[seat], moves, count, scores);
    printf("{\"played\":%d,\"moves\":[", played);
    for (int n = 0; n < count; n++) {
        if (n)
            printf(",");
        print_move(state, seat, round->hands[seat], moves[n], scores[n]);
    }
    printf("]}");
    record(round, moves[played]);
}

static void trace_deal(int rules, int favoured) {
    PublicState state = first_state(rules);
    printf("{\"options\":%d,\"table\":%" PRIu64 ",\"rounds\":[", rules, state.loose);
    while (state.rounds) {
        Round round;
        begin(&round, state);
        printf("{\"hands\":[%" PRIu64 ",%" PRIu64 "],\"turns\":[", round.hands[0], round.hands[1]);
        while (round.played < 8) {
            if (round.played)
                printf(",");
            trace_turn(&round, favoured);
        }
        state = round.states[8];
        printf("],\"outlook\":%f}%s", state.rounds > 1 ? outlook(&state) : 0,
               state.rounds ? "," : "");
    }
    printf("],\"lead\":%d}\n", final_lead(state));
}

int main(int argc, char **argv) {
    if (argc != 5)
        fail("usage:", "trace SEED DEALS FITTED ROWS");
    seed = number(argv[1]);
    load(&fitted, sizeof fitted, argv[3]);
    load(network.rows, sizeof network.rows, argv[4]);
    /* Favouring trails crowds the table, and favouring builds stacks them up. */
    for (int deal = 0, deals = number(argv[2]); deal < deals; deal++)
        trace_deal(deal % 8, deal % 3);
    return 0;
}
