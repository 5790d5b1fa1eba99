' Written by warsheet. "warsheet install libreoffice" replaces this module: keep your own macros in another.
Option Explicit

Const WarsheetPython = "$python"
Const WarsheetOptions = "$options"
Const WarsheetManyRows = 1000
Const WarsheetMostCells = 5 * 1048576

Global WarsheetLine As Object
Global WarsheetFailedAt As Double

' The form of the messages is set out in warsheet's hosts/libreoffice/server.py.
Function WarsheetCall(sName, aArguments)
    Dim sCall As String, sAnswer As String, nDepth As Long, n As Long
    nDepth = WarsheetManyRows
    For n = 0 To UBound(aArguments)
        If IsArray(aArguments(n)) Then
            If WarsheetSize(aArguments(n)) > WarsheetMostCells Then
                WarsheetCall = WarsheetRefusal(sName, 503, "A range is past the limit of five whole columns " _
                    & "in LibreOffice; name just its rows, as in A1:J200.")
                Exit Function
            End If
            nDepth = WarsheetDepth(aArguments(n), nDepth)
        End If
    Next
    sCall = sName
    For n = 0 To UBound(aArguments)
        sCall = sCall & Chr(0) & WarsheetWriteValue(aArguments(n), nDepth)
    Next
    If Not IsNull(WarsheetLine) Then sAnswer = WarsheetAsk(sCall)
    ' Without the pause of ten seconds, a broken set-up would start Python once for every cell.
    If sAnswer = "" And Abs(CDbl(Now) - WarsheetFailedAt) * 86400 > 10 Then
        If WarsheetConnect() Then sAnswer = WarsheetAsk(sCall)
        If sAnswer = "" Then WarsheetFailedAt = CDbl(Now)
    End If
    If sAnswer <> "" Then
        WarsheetCall = WarsheetReadValue(Split(sAnswer, Chr(0)))
    Else
        WarsheetCall = WarsheetRefusal(sName, 525, "LibreOffice cannot start warsheet; run: warsheet doctor")
    End If
End Function

Function WarsheetRefusal(sName, nError As Long, sReason As String)
    If sName = "WG_WHY" Then WarsheetRefusal = sReason Else WarsheetRefusal = WarsheetError(nError)
End Function

Function WarsheetSize(aCells) As Double
    WarsheetSize = CDbl(UBound(aCells, 1)) * UBound(aCells, 2)
End Function

Function WarsheetConnect() As Boolean
    Dim sNote As String, sAddress As String, nFile As Integer, aAddress
    On Error GoTo Failed
    sNote = CreateUnoService("com.sun.star.util.PathSubstitution").substituteVariables("$$(user)", True)
    sNote = sNote & "/warsheet-port.txt"
    If FileExists(sNote) Then Kill sNote
    Shell(WarsheetPython, 0, WarsheetOptions & " """ & ConvertFromURL(sNote) & """", True)
    nFile = FreeFile
    Open sNote For Input As #nFile
    If Not EOF(nFile) Then Line Input #nFile, sAddress
    Close #nFile
    Kill sNote
    aAddress = Split(sAddress, " ")
    If UBound(aAddress) <> 1 Then Exit Function
    WarsheetLine = CreateUnoService("com.sun.star.connection.Connector").connect( _
        "socket,host=127.0.0.1,port=" & aAddress(0) & ",tcpNoDelay=1")
    WarsheetLine.write(WarsheetBytes(aAddress(1)))
    WarsheetConnect = True
Failed:
End Function

Function WarsheetAsk(sCall As String) As String
    Dim aBytes, nSize As Long, oText
    On Error GoTo Failed
    WarsheetLine.write(WarsheetBytes(sCall))
    WarsheetLine.write(Array(-1))
    aBytes = Array()
    WarsheetLine.read(aBytes, 4)
    nSize = ((CLng(aBytes(0)) * 128 + aBytes(1)) * 128 + aBytes(2)) * 128 + aBytes(3)
    If WarsheetLine.read(aBytes, nSize) < nSize Then GoTo Failed
    oText = CreateUnoService("com.sun.star.io.TextInputStream")
    oText.setInputStream(com.sun.star.io.SequenceInputStream.createStreamFromSequence(aBytes))
    WarsheetAsk = oText.readString(Array(), False)
    Exit Function
Failed:
    WarsheetLine = Nothing
End Function

Function WarsheetBytes(ByVal sText As String)
    Dim oBytes, oText
    oBytes = CreateUnoService("com.sun.star.io.SequenceOutputStream")
    oText = CreateUnoService("com.sun.star.io.TextOutputStream")
    oText.setOutputStream(oBytes)
    oText.writeString(sText)
    WarsheetBytes = oBytes.getWrittenBytes()
End Function

' The last filled row, or nLeast. Counting with For Each is several times faster than looking at each place.
Function WarsheetDepth(aCells, ByVal nLeast As Long) As Long
    Dim sCell As String, nFilled As Long, nDown As Long, nAcross As Long
    WarsheetDepth = nLeast
    If UBound(aCells, 1) <= nLeast Then Exit Function
    For Each sCell In aCells
        If sCell <> "" Then nFilled = nFilled + 1
    Next
    Do While nFilled > 0
        nDown = nDown + 1
        For nAcross = 1 To UBound(aCells, 2)
            sCell = aCells(nDown, nAcross)
            If sCell <> "" Then nFilled = nFilled - 1
        Next
    Loop
    If nDown > nLeast Then WarsheetDepth = nDown
End Function

Function WarsheetWriteValue(vValue, nDepth As Long) As String
    Dim nRows As Long, nColumns As Long, nDown As Long, nAcross As Long, n As Long
    If Not IsArray(vValue) Then
        WarsheetWriteValue = "0" & Chr(0) & "0" & Chr(0) & WarsheetWriteCell(vValue)
        Exit Function
    End If
    nRows = UBound(vValue, 1)
    If nRows > nDepth Then nRows = nDepth
    nColumns = UBound(vValue, 2)
    Dim aFields(nRows * nColumns + 1) As String
    aFields(0) = nRows
    aFields(1) = nColumns
    n = 2
    For nDown = 1 To nRows
        For nAcross = 1 To nColumns
            If Not IsEmpty(vValue(nDown, nAcross)) Then aFields(n) = WarsheetWriteCell(vValue(nDown, nAcross))
            n = n + 1
        Next
    Next
    WarsheetWriteValue = Join(aFields, Chr(0))
End Function

Function WarsheetWriteCell(vCell) As String
    If VarType(vCell) = 8 Then
        WarsheetWriteCell = "s" & vCell
    ElseIf Not IsEmpty(vCell) Then
        WarsheetWriteCell = WarsheetWriteNumber(vCell)
    End If
End Function

' Str keeps only 14 decimals, which would turn a third into something less.
Function WarsheetWriteNumber(vNumber) As String
    Dim oBytes, oData, nByte, sField As String
    WarsheetWriteNumber = "n" & Str(vNumber)
    If Val(Str(vNumber)) = vNumber Then Exit Function
    oBytes = CreateUnoService("com.sun.star.io.SequenceOutputStream")
    oData = CreateUnoService("com.sun.star.io.DataOutputStream")
    oData.setOutputStream(oBytes)
    oData.writeDouble(vNumber)
    For Each nByte In oBytes.getWrittenBytes()
        sField = sField & Right("0" & Hex(nByte And 255), 2)
    Next
    WarsheetWriteNumber = "x" & sField
End Function

Function WarsheetReadValue(aFields)
    Dim nColumns As Long, n As Long
    nColumns = CLng(aFields(1))
    If nColumns = 0 Then
        WarsheetReadValue = WarsheetReadCell(aFields(2))
        Exit Function
    End If
    Dim aTable(CLng(aFields(0)) - 1, nColumns - 1)
    For n = 0 To UBound(aFields) - 2
        aTable(n \ nColumns, n Mod nColumns) = WarsheetReadCell(aFields(n + 2))
    Next
    WarsheetReadValue = aTable
End Function

Function WarsheetReadCell(ByVal sField As String)
    Select Case Left(sField, 1)
        Case "n": WarsheetReadCell = Val(Mid(sField, 2))
        Case "e": WarsheetReadCell = WarsheetError(CLng(Mid(sField, 2)))
        Case Else: WarsheetReadCell = Mid(sField, 2)
    End Select
End Function

' Calc keeps an error as a NaN whose low bits are its number. Nothing else gets through Basic as an error.
Function WarsheetError(nNumber As Long) As Double
    Dim oData, aBytes
    aBytes = Array(127, -8, 0, 0, 0, 0, nNumber \ 256, (nNumber + 128) Mod 256 - 128)
    oData = CreateUnoService("com.sun.star.io.DataInputStream")
    oData.setInputStream(com.sun.star.io.SequenceInputStream.createStreamFromSequence(aBytes))
    WarsheetError = oData.readDouble()
End Function
