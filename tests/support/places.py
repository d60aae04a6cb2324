"""Threads, forum posts and hidden channels on the stage."""


def thread_in(stage, parent, name, *members):
    """With `members` it is private, and the bot is one of them."""
    ids = [one.id for one in members]
    stage.channels.append(stage.env.create_thread(parent, name, stage.bot.user.id, ids))
    return stage.channels[-1]


def hidden_channel(stage, name, *members):
    """A channel that is hidden from everyone on the stage but `members`."""
    stage.channels.append(channel := stage.guild.create_text_channel(name))
    for person in stage.people:
        if person not in members:
            stage.env.shut_out(person.id, channel)
    return channel


def said_in(stage, channel):
    return "\n".join(message.content for message in stage.messages(channel))


async def keep(person, where, text):
    """Write a message, and add it to the chronicle."""
    message = await person.member.send(where, text)
    result = await person.member.context_menu(where, "Add to chronicle", message)
    person.stage.tell(f"{person.name} adds a message to the chronicle", result)
    return result


async def files_of(result):
    """A reply's files, by their endings."""
    files = result.response.attachments
    return {one.filename.rpartition(".")[2]: await one.read() for one in files}
